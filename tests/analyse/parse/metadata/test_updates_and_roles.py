"""An update is not the day of publication, and an editor or the like is not the author."""

import pytest

from tests.support.metadata import STORY, meta, news, read

DAY = "2026-09-12"
TIME = f'<time datetime="{DAY}">12 September 2026</time>'
ASHA = ("Asha Rao",)
HOLLIS = '<a rel="author" class="author">Hollis Marrowby</a>'
FAR_BELOW = f"{STORY}</p>" + f"<p>{STORY}</p>" * 14 + "<p>"


def days(found):
    return tuple(each.value and each.value.isoformat()[:10] for each in (found.published, found.modified))


@pytest.mark.parametrize(
    "shown",
    [
        "Updated 12 September 2026",
        f"Updated {TIME}",
        f"<span>Last modified:</span> <span class=date>{TIME}</span>",
        "<div>Last updated</div><div class=date>on Saturday, 12 September 2026</div>",
        "Updated by Public Affairs, 12 September 2026",
        "12 September 2026 (updated)",
        f'<time class="updated" datetime="{DAY}">12 September 2026</time>',
        '<span itemprop="dateModified">12 September 2026</span>',
        "Stand: 12.09.2026",
        "Mis à jour le 12 septembre 2026",
        "12 सितंबर 2026 को अपडेट किया गया",
        "2026年9月12日 更新",
        *(
            f"{label}: {DAY}"
            for label in ("Actualitzat", "Ažurirano", "Ενημερώθηκε", "עודכן", "Imesasishwa", "अद्यावधिक")
        ),
    ],
)
def test_an_update_alone_leaves_publication_unknown(shown):
    found = read(f"<div>{shown}</div>", url="https://gridline.example.de/gt/win")
    assert days(found) == (None, DAY)
    assert found.published.reason == "not_stated"


@pytest.mark.parametrize(
    "head", [news(dateModified=DAY), meta("og:updated_time", DAY), meta("dcterms.modified", DAY) + meta("date", DAY)]
)
def test_a_declared_update_alone_leaves_publication_unknown(head):
    assert days(read(head=head)) == (None, DAY)


def test_labels_count_far_below_the_headline_too():
    found = read(story=f"{FAR_BELOW}Updated {TIME}</p><p>Translated by {HOLLIS}")
    assert (days(found), found.authors.value) == ((None, DAY), None)


@pytest.mark.parametrize(
    "shown",
    [
        "12 September 2026 Updated an hour ago",
        "12 September 2026, updated 10:15",
        "12 September 2026 Updated 14 September 2026",
        "Updated 14 September 2026 | Published 12 September 2026",
        'Posted on <span class="updated">12 September 2026</span>',
        f'<time class="published updated" datetime="{DAY}">12 September 2026</time>',
    ],
)
def test_the_day_of_publication_stands_beside_an_update(shown):
    assert days(read(f"<div>{shown}</div>"))[0] == DAY


@pytest.mark.parametrize("head", ["", news(author="Hollis Marrowby"), meta("author", "Hollis Marrowby")])
@pytest.mark.parametrize(
    "credit",
    [
        "Edited by Hollis Marrowby",
        "<p>Edited By:</p><p>Hollis Marrowby</p>",
        "संपादन: Hollis Marrowby",
        f"{HOLLIS} द्वारा संपादित",
        f"{HOLLIS} (photos)",
        *(
            f"{role} {HOLLIS}"
            for role in (
                *("Edited by", "Editor:", "Photographs by", "Translation:", "Medically reviewed by", "Fact-checked by"),
                *("Übersetzt von", "Traduit par", "Editado por", "责任编辑："),
            )
        ),
    ],
)
def test_another_role_is_not_the_author(credit, head):
    assert read(f"<div class=byline>{credit}</div>", head=head).authors.reason == "not_stated"


@pytest.mark.parametrize(
    "fields",
    [
        {"editor": "Hollis Marrowby"},
        {"author": "Übersetzt von Hollis Marrowby"},
        {"author": {"@type": "Role", "roleName": "Photographer", "author": {"name": "Hollis Marrowby"}}},
    ],
)
def test_another_declared_role_is_not_the_author(fields):
    assert read(head=news(**fields)).authors.reason == "not_stated"


@pytest.mark.parametrize("head", ["", news(author=["Asha Rao"])])
@pytest.mark.parametrize(
    "credit",
    [
        f"By Asha Rao | Edited by {HOLLIS}",
        f"Edited by {HOLLIS} | Written by Asha Rao",
        "By Asha Rao and Hollis Marrowby (photos)",
        "<p>By Asha Rao</p><p>Photos by Asha Rao</p>",
        "Written and edited by Asha Rao",
        "Text und Fotos: Asha Rao",
        "<p>Photos</p><p>By Asha Rao</p>",
        "By Asha Rao, Editor",
        "By Asha Rao (Editor)",
    ],
)
def test_the_writer_stands_beside_other_roles(credit, head):
    assert read(f"<div>{credit}</div>", head=head).authors.value == ASHA


def test_an_editor_is_taken_out_of_the_declared_authors():
    shown = f"<p>By Asha Rao</p><p>Edited by {HOLLIS}</p>"
    assert read(shown, head=news(author=["Asha Rao", "Hollis Marrowby"])).authors.value == ASHA
