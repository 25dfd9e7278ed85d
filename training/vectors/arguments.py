"""The command line of the scripts that read the parsed pages: CORPUS WORK OUT."""

import argparse
from pathlib import Path


def read_arguments(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpus", type=Path, help="the folder that holds pages/ and text/")
    parser.add_argument("work", type=Path, help="a folder for the results of slow steps, made if it is missing")
    parser.add_argument("out", type=Path, help="the .npz file to write")
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    return given
