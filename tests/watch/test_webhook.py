import pytest

from parcferme.watch.webhook import payload


@pytest.mark.parametrize(
    ("address", "posted"),
    [
        ("https://example.com/feed?key=secret&page=2", "https://example.com/feed?…"),
        ("HTTP://example.com/feed?secret", "HTTP://example.com/feed?…"),
        ("https://desk:secret@example.com/feed#secret", "https://example.com/feed#…"),
        ("https://example.com/@writer/story.html", "https://example.com/@writer/story.html"),
    ],
)
def test_a_notice_holds_no_login_or_query(address, posted):
    assert payload(f"Why? {address}, {address}.")["text"] == f"Why? {posted}, {posted}."
