import json
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

import parcferme
from parcferme import Record
from parcferme.formats.masking import masked, masked_json, masked_name
from tests.support.pages import PARAGRAPHS, article

A = "https://news.example/a"
NAMES = [
    *("token", "TOKEN", "ToKeN", "access_token", "authToken", "__token__", "%74oken", "user%5Bpassword%5D", "jwt"),
    *("key", "api-key", "apiKey", "feed_key", "client_secret", "sig", "Signature", "X-Amz-Signature", "pwd"),
    *("X-Amz-Credential", "X-Amz-Security-Token", "AWSAccessKeyId", "X-Goog-Signature", "Key-Pair-Id", "auth"),
    *("session", "session_id", "PHPSESSID", "sid", "code"),
]


@pytest.mark.parametrize("name", NAMES)
def test_a_secret_goes_at_any_depth_and_its_neighbours_stay(name):
    for shape in (f"{A}?{name}={{}}", f"{A}?p=1&{name}={{}}&q=2#top", f"{A}#{name}={{}}&p=1", f"{A}#/b?{name}={{}}"):
        secret, shown = shape.format("s3cr3t%26/value=="), shape.format("***")
        for _ in range(4):
            assert masked(secret) == masked_name(secret) == masked(shown) == shown
            secret, shown = (f"https://b.example/?u={quote(each, safe='*')}&n=1" for each in (secret, shown))


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (f"{A};jsessionid=AB12?p=1", f"{A};jsessionid=***?p=1"),
        (f"{A}?p=1&amp;token=a;b&amp;q=2", f"{A}?p=1&amp;token=***&amp;q=2"),
        (f"{A}?to=https://me:pw@b.example/?key=k", f"{A}?to=https://b.example/?key=***"),
        (f"{A}?to=https%3A%2F%2Fme%3Apw%40b.example%2F%40desk", f"{A}?to=https%3A%2F%2Fb.example%2F%40desk"),
        (f"{A}?to=https%253a%252f%252fme%253apw%2540b.example", f"{A}?to=https%253a%252f%252fb.example"),
        (f"{A}?to={quote('https://me:pw@b.example/')}", f"{A}?to=https%3A//b.example/"),
        (f"Failed ('{A}?token=t'), twice.", f"Failed ('{A}?token=***'), twice."),
        (f'{{"u":"{A}?token=t\\u00e9\\u0026key=k","n":1}}', f'{{"u":"{A}?token=***\\u0026key=***","n":1}}'),
        ("me:pw@news.example/a", "news.example/a"),
        ("Row 2: https://me:p/w@news.example/a", "Row 2: https://news.example/a"),
        ("robots.txt disallows /a?token=t.", "robots.txt disallows /a?token=***."),
    ],
)
def test_other_spellings(text, shown):
    assert masked(text) == shown


@pytest.mark.parametrize(
    "text",
    [
        f"{A}?keyword=f1&monkey=1&author=ana&design=2&tokenizer=x&sid=123456789&code=en-GB&token=&id=7",
        f"{A}?token=***:12",
        f"{A}?mail=ana%40b.example&to=https%3A%2F%2Fb.example%2F%40desk",
        "The key=value form; a token = a word.",
        "Contact:ana@news.example, mailto:ana@news.example?subject=x",
        "Source:https://blog.example/@ana.duarte/story https://blog.example:8080/@ana.duarte/",
    ],
)
def test_what_is_no_secret_stays(text):
    assert masked(text) == text


@given(st.lists(st.sampled_from([*"?&#;=.:@/ *a1", "token=", "sid=", "%26", "%3D", "https://", "b.example"])))
def test_json_stays_json_and_masking_twice_changes_nothing(parts):
    text = "".join(parts)
    assert masked(masked(text)) == masked(text)
    assert json.loads(masked(json.dumps({"a": text, "b": "x@y.example/"})))["b"] == "x@y.example/"


def test_two_keys_that_differ_by_a_secret_keep_their_values():
    assert list(masked_json({f"{A}?key=a": 1, f"{A}?key=b": [{"u": f"{A}?key=c"}]}).values()) == [
        1,
        [{"u": f"{A}?key=***"}],
    ]


@pytest.mark.parametrize(
    "unit", ["?", "?a", "&sid=1", ";sid=", "?key=.", "%25", "%26a", "://", "%3A%2F%2F", " a:b", ",a:", "a:@"]
)
def test_a_secret_is_found_before_a_long_run_of_separators(unit):
    assert "s3cret" not in masked_name(f"{A}?token=s3cret&a=@%{unit * 50_000}")
    assert "s3cret" not in masked(f"?token=s3cret @%{unit * 50_000}")


def test_a_record_is_masked_wherever_it_comes_from_but_not_its_text():
    url = f"{A}?token=t0ken"
    record = parcferme.deconstruct(
        article(paragraphs=(*PARAGRAPHS, f"The stewards put the results at {url} today.")), url
    )
    assert url in record.article.text
    read = Record.from_dict(record.to_dict() | {"input": url, "url": url, "extra": {"a": [{"b": url}]}})
    shown = f"{A}?token=***"
    assert (record.input, read.input, read.url, read.extra) == (shown, shown, shown, {"a": [{"b": shown}]})
    assert record.id != parcferme.deconstruct(article(), f"{A}?token=other").id
