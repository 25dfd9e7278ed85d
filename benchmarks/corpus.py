"""The page corpus's files, and the scorer and peer runner that come with it."""

import argparse
import gzip
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

Row = dict[str, Any]

NO_ARTICLE_KINDS = ("listing", "collection", "product")


def add_corpus_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "corpus", type=Path, metavar="CORPUS", help="a folder of sets, each with truth.jsonl and pages/"
    )
    parser.add_argument("--tools", type=Path, help="holds score_pages.py and run_peer.py (default: CORPUS/../../tools)")


def load_tool(parser: argparse.ArgumentParser, args: argparse.Namespace, name: str) -> ModuleType:
    """Ends the program with a usage error if the corpus or the tool is not there."""
    if not any(args.corpus.glob("*/truth.jsonl")):
        parser.error(f"{args.corpus} has no set with a truth.jsonl")
    path = (args.tools or args.corpus.resolve().parent.parent / "tools") / f"{name}.py"
    spec = spec_from_file_location(name, path)
    if not path.is_file() or spec is None or spec.loader is None:
        parser.error(f"{path} is missing; name its folder with --tools")
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def page_bytes(corpus: Path, row: Row) -> bytes:
    return gzip.decompress((corpus / row["set"] / "pages" / f"{row['id']}.html.gz").read_bytes())
