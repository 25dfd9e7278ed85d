"""The llm tier against loopback mocks, each of which enforces one provider's rules."""

import json
import sqlite3
from contextlib import closing
from dataclasses import dataclass, field

import jsonschema
import pytest
from aiohttp import web

import parcferme
from parcferme.engine import llm
from tests.support.pages import PARAGRAPHS, article, numbered

NOTHING = {"evidence": None, "value": None}
SHEET = {
    "points": [{"text": PARAGRAPHS[0], "kind": "claim", "speaker": None}],
    "type": {"evidence": PARAGRAPHS[1], "value": "analysis"},
    **dict.fromkeys(("purpose", "stance", "domain"), NOTHING),
    "targets": [],
}
SAID = json.dumps(SHEET)
BOTH = ("max_tokens", "max_completion_tokens")
UNSUPPORTED = (
    "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
)
FORBIDDEN = {
    "type": "extra_forbidden",
    "loc": ["body", "max_completion_tokens"],
    "msg": "Extra inputs are not permitted",
}


def nodes(schema):
    yield schema
    children = [*schema.get("properties", {}).values(), *schema.get("anyOf", [])]
    for child in children + ([schema["items"]] if "items" in schema else []):
        yield from nodes(child)


def is_strict(node):
    """The subset of JSON Schema that OpenAI, Azure, Claude, Gemini and Groq have in common."""
    if "anyOf" in node:
        return len(node) == 1
    closed = node.get("additionalProperties") is False and node["required"] == list(node["properties"])
    return (
        node.keys() <= {"type", "properties", "required", "additionalProperties", "items", "enum"}
        and isinstance(node["type"], str)
        and None not in node.get("enum", ())
        and (closed or node["type"] != "object")
    )


@dataclass
class Provider:
    path: str = "/v1"
    query: str = ""
    key_header: tuple = ("Authorization", "Bearer k")
    limits: tuple = BOTH
    """The names under which it obeys a limit."""
    refusal: tuple | None = None
    """Its reply to the other name, which it otherwise ignores."""
    content: object = SAID
    answered: list = field(default_factory=list)

    async def reply(self, request):
        sent = await request.json()
        if request.headers.get(self.key_header[0]) != self.key_header[1]:
            return web.json_response({"error": {"message": "Access denied"}}, status=401)
        if self.refusal and any(name in sent for name in BOTH if name not in self.limits):
            return web.json_response(self.refusal[1], status=self.refusal[0])
        schema = sent["response_format"]["json_schema"]["schema"]
        if not all(map(is_strict, nodes(schema))) or all(name in sent for name in BOTH):
            return web.json_response({"error": {"message": "Invalid request"}}, status=400)
        jsonschema.validate(SHEET, schema)
        self.answered.append(sent)
        return web.json_response({"choices": [{"message": {"content": self.content}, "finish_reason": "stop"}]})

    def settings(self, site):
        site.handle(f"{self.path}/chat/completions", self.reply)
        return model(site.url(self.path + self.query))


def model(url):
    return {"tier": "llm", "llm_url": url, "llm_model": "mock", "llm_key": "k", "llm_concurrency": 1, "max_wait": 0}


def rows(count):
    return [{"id": str(number), "html": numbered(number)} for number in range(count)]


REASONING = {"limits": BOTH[1:], "refusal": (400, {"error": {"message": UNSUPPORTED, "param": "max_tokens"}})}
THOUGHT = {"type": "thinking", "thinking": [{"type": "text", "text": "Perhaps {this}."}]}
PROVIDERS = {
    "openai": REASONING,
    "claude": {"content": "```json\n" + SAID.replace('"claim"', '"Claim"').replace("analysis", "Analysis") + "\n```"},
    "azure": {"path": "/openai/deployments/d", "query": "?api-version=1", "key_header": ("api-key", "k"), **REASONING},
    "azure-v1": {"path": "/openai/v1", "key_header": ("api-key", "k"), **REASONING},
    "mistral": {
        "limits": BOTH[:1],
        "refusal": (422, {"message": {"detail": [FORBIDDEN]}}),
        "content": [THOUGHT, {"type": "text", "text": SAID[:20]}, {"type": "text", "text": SAID[20:]}],
    },
    "gemini": {"path": "/v1beta/openai"},
    "openrouter": {"path": "/api/v1"},
    "groq": {"path": "/openai/v1"},
    "ollama": {"limits": BOTH[:1]},
    "vllm": {"content": f"<think>Perhaps {{this}}.</think>\n{SAID}"},
    "llama.cpp": {},
}


@pytest.mark.parametrize("name", PROVIDERS)
def test_each_provider_takes_the_request_and_its_reply_is_read(site, name):
    provider = Provider(**PROVIDERS[name])
    (record,) = parcferme.run({"html": article()}, **provider.settings(site))
    assert record.status == "OK", record.fault
    assert (record.sheet.type.value, record.sheet.type.origin) == ("analysis", "llm:mock")
    (sent,) = provider.answered
    assert [sent[limit] for limit in provider.limits if limit in sent] == [3000]
    assert all(f'"{key}"' in sent["messages"][0]["content"] for key in SHEET)


def test_the_limits_name_is_learnt_once_and_a_users_lower_limit_holds(site):
    provider = Provider(**REASONING)
    list(parcferme.run(rows(3), **provider.settings(site), retries=0, llm_options={"max_tokens": 900}))
    assert ([sent["max_completion_tokens"] for sent in provider.answered], len(site.hits)) == ([900] * 3, 4)


def test_the_counts_are_enforced_here(site):
    lines = [f"Car number {number} retired from the race with a broken gearbox." for number in range(12)]
    provider = Provider(content=json.dumps(SHEET | {"points": [{"text": line, "kind": "claim"} for line in lines]}))
    (record,) = parcferme.run({"html": article(paragraphs=[*PARAGRAPHS, *lines])}, **provider.settings(site))
    assert [point.text for point in record.sheet.information_points if point.salience] == lines[:8]


@pytest.mark.parametrize(
    ("status", "error", "headers", "advice"),
    [
        (429, {"type": "insufficient_quota"}, {}, "Add credit"),
        (400, {"message": "Your credit balance is too low"}, {}, "Add credit"),
        (400, {"code": "blocked_api_access"}, {}, "Add credit"),
        (429, {"details": [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel"}]}, {}, "Add credit"),
        (402, {"code": 402}, {}, "Add credit"),
        (200, {"code": 402}, {}, "Add credit"),
        (429, {"code": "rate_limit_exceeded"}, {"Retry-After": "7200"}, "7200 s"),
    ],
)
def test_an_exhausted_account_is_asked_once(site, status, error, headers, advice):
    site.serve("/chat/completions", json.dumps({"error": error}), status=status, headers=headers)
    records = list(parcferme.run(rows(3), **model(site.url(""))))
    assert [(record.status, record.fault.reason) for record in records] == [("SUSPECT", "model_error")] * 3
    assert (len(site.hits), advice in records[-1].fault.advice) == (1, True)


def test_an_exhausted_account_is_asked_again_after_the_pause(site, monkeypatch):
    monkeypatch.setattr(llm, "NO_CREDIT_PAUSE_SECONDS", 0)
    site.serve("/chat/completions", '{"error": {"type": "insufficient_quota"}}', status=429)
    list(parcferme.run(rows(2), **model(site.url(""))))
    assert len(site.hits) == 2


def test_a_rate_limit_reported_under_status_200_is_tried_again(site):
    site.serve("/chat/completions", '{"error": {"code": 429}}')
    list(parcferme.run(rows(1), **model(site.url("")), retries=1))
    assert len(site.hits) == 2


def test_replies_are_stored_under_the_key_that_the_first_release_used(site):
    list(parcferme.run({"html": article()}, "desk", **Provider().settings(site)))
    with closing(sqlite3.connect("desk/ledger.sqlite")) as ledger:
        (key,) = ledger.execute("select question from llm_replies").fetchone()
    assert key == "95326edcb766d42f9407fb22c6f4f2352f8e49b808f2612eee18dad58624de6f"
