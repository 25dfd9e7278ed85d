"""The command before its work begins, and the canary on its own."""

import subprocess
import sys

from parcferme.settings.schema import Settings
from parcferme.store.store import open_store
from parcferme.store.writes.canaries import latest_canary
from tests.support.command import parcferme

INTERRUPTED_IMPORT = """
import runpy, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(lambda event, args: event == "import" and args[0] == "pydantic" and signal.raise_signal(signal.SIGINT))
runpy.run_module("parcferme", run_name="__main__")
"""


def test_ctrl_c_while_the_libraries_load_is_no_traceback():
    done = subprocess.run([sys.executable, "-c", INTERRUPTED_IMPORT, "status"], capture_output=True, check=False)
    assert (done.returncode, done.stderr) == (130, b"")


def test_the_canarys_result_is_noted_in_an_existing_store():
    with open_store(Settings(store="desk"), create=True) as store:
        assert parcferme("canary", "--store", "desk").code == 0
        assert latest_canary(store).passed


def test_a_stores_name_holds_no_part_of_a_password_given_as_an_option():
    assert Settings(store="postgresql://db/desk?password=a@b").store_name == "postgresql://db/desk"
