"""What programs may rely on. Each line of public_surface.txt is a promise: add lines, and never change one.

`python -m tests.test_public_surface` prints what is offered but not yet promised. Append what is meant to last.
"""

import contextlib
import inspect
import io
from dataclasses import fields
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args
from unittest.mock import patch

import pyarrow.parquet as pq
import pytest
import typer.main
from prometheus_client.parser import text_string_to_metric_families

import parcferme
from parcferme.audit.checks import FlawKind as FindingKind
from parcferme.audit.report import Finding
from parcferme.cli.app import app
from parcferme.cli.exits import Exit
from parcferme.exports.layout import ExportPlan, Format, Per
from parcferme.exports.writers import write_records
from parcferme.model.version import VERSION
from parcferme.settings.schema import Settings
from parcferme.settings.sites import SiteSettings
from parcferme.store.upkeep.copy import Copied
from parcferme.store.upkeep.verify import Verification
from parcferme.store.writes.canaries import note_canary
from parcferme.watch.explain import Explanation
from parcferme.watch.metrics import metrics
from parcferme.watch.status import StatusReport
from parcferme.web.app import create_app
from tests.support.ledger import Ledger
from tests.support.pages import article

PROMISED = Path(__file__).with_name("public_surface.txt").read_text(encoding="utf-8").splitlines()

LISTED_APART = {
    "Record",
    "Reason",
    "Stage",
    "Status",
    "Attempt",
    "Fault",
    "StatusReport",
    "Explanation",
    "Verification",
}
INTERNAL = {"Baseline"}  # What an alert remembers between checks.


def call(name, function):
    """What is required stands on one line, so that a new optional parameter passes and a new required one does not."""
    required = []
    for place, each in enumerate(inspect.signature(function).parameters.values(), 1):
        if each.kind is each.VAR_KEYWORD:
            yield f"{name} takes any keyword"
            continue
        at = f" at {place}" if each.kind is each.POSITIONAL_OR_KEYWORD else ""
        yield f"{name} takes {each.name}{at}" + ("" if each.default is each.empty else f" = {each.default!r}")
        required += [each.name] if each.default is each.empty else []
    yield f"{name} requires [{', '.join(required)}]"


def model_named(schema):
    return schema.get("$ref", "").rpartition("/")[2].removesuffix("-Output").removesuffix("-Input")


def choices(schema, definitions):
    """The plain schemas that a value may meet."""
    if "$ref" in schema and model_named(schema) not in LISTED_APART:
        yield from choices(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    elif union := schema.get("anyOf") or schema.get("oneOf"):
        for each in union:
            yield from choices(each, definitions)
    else:
        yield schema


def keys(schema, definitions, path, *, incoming=False):
    """Every key of a JSON Schema with its type, and every value of a closed list. What comes in may be widened."""
    if INTERNAL & {model_named(each) for each in schema.get("anyOf", [schema])}:
        return
    plain = list(choices(schema, definitions))
    kinds = sorted({model_named(each) or each.get("type", "any") for each in plain})
    yield from (f"{path} is {kind}" for kind in (kinds if incoming else [" or ".join(kinds)]))
    for each in plain:
        yield from (f"{path} = {value}" for value in each.get("enum", [each["const"]] if "const" in each else []))
        if "items" in each:
            yield from keys(each["items"], definitions, f"{path}[]", incoming=incoming)
        if incoming and "properties" in each:
            yield f"{path} requires [{', '.join(sorted(each.get('required', ())))}]"
        for name, inner in each.get("properties", {}).items():
            yield from keys(inner, definitions, f"{path}.{name}", incoming=incoming)


def library():
    for name in parcferme.__all__:
        thing = getattr(parcferme, name)
        if inspect.isfunction(thing):
            yield from call(name, thing)
        else:
            yield name
            if issubclass(thing, Exception):
                yield from (
                    f"{name} is {base.__name__}" for base in thing.__mro__[1:-2] if base.__module__ == "builtins"
                )
    for kind in (parcferme.Article, parcferme.Failure):
        yield from (f"{kind.__name__}.{field.name}" for field in fields(kind))
    for words in (parcferme.Status, parcferme.Stage, parcferme.Reason):
        yield from (f"{words.__name__}.{word.name} = {word}" for word in words)
    yield from (f"Record.{name}" for name in parcferme.Record.model_fields)
    for name in ("to_dict", "from_dict"):
        yield from call(f"Record.{name}", getattr(parcferme.Record, name))
    with parcferme.run([]) as run:
        yield from (f"Run.{name}" for name in dir(run) if not name.startswith("_"))
        yield from (f"Run.accounts.{name}" for name in ("repeats", "skipped") if hasattr(run.accounts, name))
        for tally in ("articles", "containers"):
            for count in ("admitted", "ok", "suspect", "failed", "waiting"):
                if hasattr(getattr(run.accounts, tally), count):
                    yield f"Run.accounts.{tally}.{count}"


def json():
    for model in (parcferme.Record, StatusReport, Explanation, Verification, Copied):
        schema = model.model_json_schema(mode="serialization")
        definitions = schema["$defs"]
        yield from keys(schema, definitions, model.__name__)
        for name in sorted(definitions.keys() & {"Attempt", "Fault"}):
            yield from keys(definitions[name], definitions, name)
    yield from (f"Finding.{field.name}" for field in fields(Finding))
    yield from (f"Finding.kind = {kind}" for kind in FindingKind)


def command():
    yield from (f"exit {code.name} = {code.value}" for code in Exit)
    root = typer.main.get_command(app)
    for name, each in {"parcferme": root, **root.commands}.items():
        required = []
        for parameter in each.params:
            if flags := [flag for flag in (*parameter.opts, *parameter.secondary_opts) if flag.startswith("-")]:
                takes = "" if parameter.is_flag else " VALUE..." if parameter.multiple else " VALUE"
                spellings = [flag + takes for flag in flags]
            else:
                spellings = ["ARGUMENT..." if parameter.nargs == -1 else "ARGUMENT"]
            yield from (f"{name} {spelling}" for spelling in spellings)
            required += spellings[:1] if parameter.required else []
        yield f"{name} requires [{', '.join(required)}]"


def setting():
    defaults = Settings().model_dump(mode="json")
    yield from (f"{name} = {value!r}".replace(VERSION, "VERSION") for name, value in defaults.items())
    yield from (f"tier may be {tier}" for tier in get_args(Settings.model_fields["tier"].annotation))
    yield from (f"sites.HOST.{name}" for name in SiteSettings.model_fields)


def export():
    yield from (f"format {format} {format.suffix}" for format in Format)
    for per in Per:
        write_records([], table := io.BytesIO(), ExportPlan(Format.CSV, per))
        yield from (f"csv per {per} {name}" for name in table.getvalue().decode("utf-8-sig").strip().split(","))
        write_records([], table := io.BytesIO(), ExportPlan(Format.PARQUET, per))
        yield from (f"parquet per {per} {leaf.path} is {leaf.physical_type}" for leaf in pq.ParquetFile(table).schema)


def http():
    with patch("parcferme.web.app.Access", lambda inner, _: inner):
        api = create_app(Settings()).openapi()
    definitions = api["components"]["schemas"]
    for path, operations in api["paths"].items():
        for method, operation in operations.items():
            route, parameters = f"{method.upper()} {path}", operation.get("parameters", ())
            yield f"{route} requires [{', '.join(each['name'] for each in parameters if each.get('required'))}]"
            for each in parameters:
                default = f" = {each['schema']['default']!r}" if "default" in each["schema"] else ""
                yield f"{route} {each['in']} {each['name']}{default}"
            yield from (f"{route} may answer {code}" for code in operation["responses"])
            replies = {code: reply for code, reply in operation["responses"].items() if code.startswith("2")}
            for name, body in {"request": operation.get("requestBody", {}), **replies}.items():
                for media_type, content in body.get("content", {}).items():
                    yield f"{route} {name} {media_type}"
                    if schema := content.get("schema"):
                        yield from keys(schema, definitions, f"{route} {name} body", incoming=name == "request")


def metric():
    ledger = Ledger()
    with ledger.store:
        ledger.add("https://a.example/finished", article())
        ledger.add("https://a.example/waiting")
        ledger.poll("feed", "<rss/>")
        note_canary(ledger.store, True, None, "It passed.")
        text = metrics(ledger.store).decode()
    for family in text_string_to_metric_families(text):
        yield from (" ".join([family.type, sample.name, *sorted(sample.labels)]) for sample in family.samples)


PARTS = (library, json, command, setting, export, http, metric)


def offered(part):
    return list(dict.fromkeys(f"{part.__name__}: {line}" for line in part()))


@pytest.mark.parametrize("part", PARTS, ids=lambda part: part.__name__)
def test_every_promise_is_kept(part):
    promised = {line for line in PROMISED if line.startswith(f"{part.__name__}: ")}
    assert promised
    broken = sorted(promised.difference(offered(part)))
    assert not broken, "Programs rely on these:\n" + "\n".join(broken)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for line in (line for part in PARTS for line in offered(part) if line not in PROMISED):
            print(line)
