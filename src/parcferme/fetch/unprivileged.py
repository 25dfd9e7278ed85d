"""Starts Chromium as `nobody`, because Chromium refuses to sandbox itself as root.

Playwright cannot start a program as another user. So it is given a launcher, which runs this file as a script.
The script changes user and then becomes Chromium, with the same process id and pipes.
"""

import os
import shlex
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

FAILED = "Chromium could not be started as an unprivileged user"

_NOBODY = 65534
"""The user and group id that Linux reserves for owning nothing."""
_PROFILE = "--user-data-dir="
_KEPT_VARIABLES = ("PATH", "LANG", "LC_", "TZ", "LD_LIBRARY_PATH", "FONTCONFIG_", "CHROME_", "CHROMIUM_", "SSL_CERT_")
"""Prefixes of the variables to keep. The rest may hold keys, which any process of `nobody` could read."""
_TRUSTED_CERTIFICATES = (".pki/nssdb/cert9.db", ".local/share/pki/nssdb/cert9.db")
"""Where Chromium finds a user's own certificate authorities. Private keys are in another file."""


def is_root() -> bool:
    return sys.platform == "linux" and os.geteuid() == 0


@contextmanager
def launcher(executable: str, until_exit: ExitStack) -> Iterator[str]:
    """A program that takes Chromium's arguments. `until_exit` must stay open while Chromium runs."""
    # Playwright's profile folder is the better home: Playwright removes it even if we are killed.
    home = ""
    if not _is_open_to_all(Path(gettempdir())):
        home = until_exit.enter_context(TemporaryDirectory(prefix="parcferme-chromium-", dir="/tmp"))
    with TemporaryDirectory(prefix="parcferme-launcher-") as folder:
        script = Path(folder, "chromium")
        script.write_bytes(
            os.fsencode(f'#!/bin/sh\nexec {shlex.join([sys.executable, "-IS", __file__, executable, home])} "$@"\n')
        )
        script.chmod(stat.S_IRWXU)
        yield str(script)


def _become_chromium(executable: str, own_home: str, *arguments: str) -> None:
    if sys.platform != "linux":
        raise OSError("only Linux lets root start it as another user")
    profile = next(argument for argument in arguments if argument.startswith(_PROFILE))
    home = Path(own_home or profile.removeprefix(_PROFILE))
    program = _within_reach(Path(executable).absolute(), home / "program")
    for name in _TRUSTED_CERTIFICATES:
        if (certificates := Path.home() / name).is_file():
            (home / name).parent.mkdir(parents=True)
            shutil.copy(certificates, home / name)
    for path in [*home.rglob("*"), home]:
        os.chown(path, _NOBODY, _NOBODY, follow_symlinks=False)
    os.setgroups([])
    os.setgid(_NOBODY)
    os.setuid(_NOBODY)
    os.chdir(home)
    variables = {name: value for name, value in os.environ.items() if name.startswith(_KEPT_VARIABLES)}
    command = [str(program), *(f"{_PROFILE}{home}" if argument == profile else argument for argument in arguments)]
    os.execve(program, command, variables | {"HOME": str(home)})


def _within_reach(program: Path, spare: Path) -> Path:
    """The program, or a copy if only root can reach it, as when Playwright has installed it under /root."""
    real = program.resolve()
    if _is_open_to_all(real):
        return program if _is_open_to_all(program.parent) else real  # Snap chooses what to run by the link's name.
    if (real.parent / "icudtl.dat").exists():  # This is Chromium's own folder, and it needs the files in it.
        shutil.copytree(real.parent, spare)
    else:
        spare.mkdir()
        shutil.copy(real, spare)
    return spare / real.name


def _is_open_to_all(path: Path) -> bool:
    real = path.resolve()
    return all(part.stat().st_mode & stat.S_IXOTH for part in (real, *real.parents))


if __name__ == "__main__":
    try:
        _become_chromium(*sys.argv[1:])
    except OSError as error:
        sys.exit(f"{FAILED}: {error}")
