"""The manual's examples, and a shell that runs them against our own servers only."""

import os
import re
import subprocess
import sys
from pathlib import Path

from scripts.reference_pages import DOCS

PAGES = (DOCS.parent / "README.md", *sorted(DOCS.glob("*.md")))


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"))


def commands(page, *programs):
    """The lines of the page's shell examples that start one of `programs`, without their comments."""
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    return [re.sub(r"\s+# .*", "", line) for line in lines if line.partition(" ")[0] in programs]


def on_loopback(example, places):
    """`places` maps the made-up addresses in an example to real ones."""
    for made_up, real in places.items():
        example = example.replace(made_up, str(real))
    hosts = set(re.findall(r"(?:https?|postgresql|tls|tcp)://(?:[^/@\s]*@)?([\w.-]+)", example))
    assert hosts <= {"127.0.0.1"}, f"this example would leave the machine: {example}"
    return example


def shell(script, *folders, **options):
    """Starts `script` with our own programs, and those in `folders`, first on the path."""
    path = os.pathsep.join(map(str, (Path(sys.executable).parent, *folders, os.environ["PATH"])))
    return subprocess.Popen(["bash", "-ec", script], env=os.environ | {"PATH": path}, encoding="utf-8", **options)


def finished(script, *folders):
    """The exit code, and all that was said."""
    process = shell(script, *folders, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    said, _ = process.communicate(timeout=240)
    return process.returncode, said
