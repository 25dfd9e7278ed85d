import pytest

from tests.support.parsing import STORY, URL, capture, parse_all, parse_one, story_page, verdict

FIRST = story_page(STORY[:3], below=f'<div><a href="{URL}?page=2">Next page</a></div>')


@pytest.mark.parametrize("suffix", ["?page=2", "/2", "/2/", "/page/2", "-2", "_2.html"])
def test_next_page_is_a_lead_and_a_doubt(suffix):
    result = parse_one(story_page(below=f'<nav><a href="{URL}{suffix}">2</a></nav>'))
    assert (verdict(result), result.leads.next_page) == ("doubt:truncated", URL + suffix)


@pytest.mark.parametrize("href", ["/news/bakery-wins-2", f"{URL}/comment-page-2", f"{URL}?cpage=2", "/news/page/2"])
def test_next_story_or_comments_are_no_next_page(href):
    html = story_page(head=f'<link rel="next" href="{href}">', below=f'<a rel="next" href="{href}">Next</a>')
    assert verdict(parse_one(html)) == "article"


def test_pager_under_the_comments_is_theirs():
    below = '<section><h3>Comments</h3><div><a href="?page=2">2</a></div></section>'
    assert verdict(parse_one(story_page(head='<link rel="next" href="?page=2">', below=below))) == "article"


def test_page_count_is_a_doubt_even_without_an_address():
    result = parse_one(story_page(below="<div>Page 1 of 3</div>"), url=None)
    assert (verdict(result), result.leads.next_page) == ("doubt:truncated", None)


def test_pages_are_joined_without_doubled_text():
    result = parse_all(capture(FIRST), capture(story_page([STORY[0], *STORY[3:]]), url=f"{URL}?page=2"))
    assert verdict(result) == "article"
    assert [result.text[each.start : each.end] for each in result.paragraphs] == STORY
    assert [each.step for each in result.tries] == [None, "next_page"]


@pytest.mark.parametrize("second", [capture(FIRST, url=f"{URL}?page=2"), capture("gone", http_status=404)])
def test_lost_or_repeated_page_leaves_a_doubt_and_no_lead(second):
    result = parse_all(capture(FIRST), second)
    assert (verdict(result), result.leads.next_page) == ("doubt:truncated", None)
    assert result.text == "\n\n".join(STORY[:3])


def test_later_page_that_is_cut_off_leaves_a_doubt():
    second = story_page(STORY[3:]).partition("or to lease")[0]
    assert verdict(parse_all(capture(FIRST), capture(second, url=f"{URL}?page=2"))) == "doubt:truncated"
