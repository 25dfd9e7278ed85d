import json

import parcferme
from tests.support.pages import PARAGRAPHS

TITLE = "Rookie wins in the rain"
RICH_TEXT = json.dumps({"content": [{"type": "paragraph", "text": paragraph} for paragraph in PARAGRAPHS]})


def shell_with(body):
    state = json.dumps({"story": {"headline": TITLE, "body": body}})
    return f'<title>{TITLE}</title><div id="root"></div><script type="application/json">{state}</script>'


def test_rich_text_stored_as_a_string_of_json_is_read():
    assert parcferme.extract(shell_with(RICH_TEXT)).text == "\n\n".join(PARAGRAPHS)


def test_such_a_string_cut_short_is_no_story():
    assert isinstance(parcferme.extract(shell_with(RICH_TEXT[:-20])), parcferme.Failure)
