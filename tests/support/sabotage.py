"""Breaks a function for real in every process that a test starts, by way of `sitecustomize`."""

import textwrap

_TEMPLATE = """
import ctypes, importlib, os, sys
def sabotage():
    line = importlib.import_module("parcferme.analyse.pipeline")
    real = line.{name}
    def broken(*args, **kwargs):
{body}
        return real(*args, **kwargs)
    line.{name} = broken
if "parcferme.engine.worker" in sys.orig_argv:
    sabotage()
os.register_at_fork(after_in_child=sabotage)
"""


def sabotage(monkeypatch, folder, name, body):
    """Run `body` before the stage function `name` in each analysis process."""
    home = folder / "sabotage"
    home.mkdir(exist_ok=True)
    (home / "sitecustomize.py").write_text(_TEMPLATE.format(name=name, body=textwrap.indent(body, " " * 8)))
    monkeypatch.setenv("PYTHONPATH", str(home))
    monkeypatch.syspath_prepend(home)
