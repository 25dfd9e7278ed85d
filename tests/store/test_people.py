import pytest

from parcferme.model.evidence import Entity, Point, amended
from parcferme.model.record import FoundEntities
from parcferme.settings.schema import Settings
from parcferme.store.ledger.story_tables import story_members
from parcferme.store.ledger.tables import inputs, outcomes, records
from parcferme.store.queries.listing import record_page
from parcferme.store.queries.names import Aliases, name_key
from parcferme.store.queries.people import could_mean, list_people, quotations_of, resolve
from parcferme.store.queries.records import selected_records
from parcferme.store.queries.search import catch_up
from parcferme.store.queries.selection import Selection
from parcferme.store.queries.words import words_of
from parcferme.watch.filters import BadFilter, identified, read_filters
from tests.support.pages import article, shell

MAX, JOS, HINDI = "Max Verstappen", "Jos Verstappen", "मैक्स वेरस्टैपेन"


class Desk:
    """Articles with chosen names and stories, so that no test depends on the tagger or on grouping."""

    def __init__(self, ledger):
        self.ledger, self.store, self.labels = ledger, ledger.store, {}

    def add(self, label, *names, kind="person", story=None):
        """Each name is an entity, and says one thing."""
        self.labels[id := self.ledger.add(f"https://a.example/{label}", article())] = label
        (record,) = selected_records(self.store, Selection(ids=(id,)))
        named = tuple(Entity(name=name, kind=kind, mentions=((0, 12),)) for name in names)
        entities = FoundEntities(state="INFERRED", value=named, origin="model:names", confidence=1)
        quotes = tuple(
            Point(text=record.article.text[at:40], start=at, end=40, kind="quote", speaker=name, salience=1)
            for at, name in enumerate(names)
        )
        sheet, assessment = (
            amended(record.sheet, information_points=quotes),
            amended(record.assessment, entities=entities),
        )
        (row,) = self.store.database.rows(inputs.select().where(inputs.c.id == id))
        body = amended(record, sheet=sheet, assessment=assessment).model_dump_json()
        self.store.database.write(records.update().where(records.c.outcome == row.outcome).values(record=body))
        member = {"input": row.seq, "story": story or label, "is_lost": False, "at": row.admitted_at, "profile": b""}
        self.store.database.write(self.store.database.insert_new(story_members), member)
        catch_up(self.store)

    def found(self, aliases=None, **filters):
        selection, _ = identified(self.store, read_filters(**filters), Settings(aliases=aliases))
        return sorted(self.labels[item.id] for item in record_page(self.store, selection).items)

    def meant(self, name):
        return sorted(person.name for person in resolve(self.store, name, Aliases()))


@pytest.fixture
def desk(ledger):
    return Desk(ledger)


def test_a_surname_is_its_only_bearers_until_a_second_is_named(desk):
    desk.add("full", MAX)
    desk.add("bare", "Verstappen")
    for typed in (MAX, "verstappen", "M. Verstappen"):
        assert desk.found(entity=[typed]) == desk.found(speaker=[typed]) == ["bare", "full"]
    desk.add("father", JOS)
    assert (desk.found(speaker=[MAX]), desk.found(speaker=[JOS])) == (["full"], ["father"])
    assert desk.found(entity=["Verstappen"]) == ["bare"]
    assert identified(desk.store, read_filters(entity=["Verstappen"]), Settings())[1][0].count(" Verstappen") == 2
    with pytest.raises(BadFilter, match=f"could mean {JOS} or {MAX}"):
        desk.found(speaker=["Verstappen"])
    desk.add("father", "Nils Lindqvar")  # A correction.
    assert desk.found(speaker=[MAX]) == ["bare", "full"]


def test_a_story_decides_a_shared_surname_only_if_it_names_one_bearer(desk):
    for label, name, story in (
        *(("max1", MAX, "race"), ("bare1", "Verstappen", "race")),
        *(("jos2", JOS, "rally"), ("bare2", "Verstappen", "rally")),
        *(("max3", MAX, "family"), ("jos3", JOS, "family"), ("bare3", "Verstappen", "family")),
        ("initial", "J. Verstappen", None),
    ):
        desk.add(label, name, story=story)
    assert desk.found(entity=[MAX]) == desk.found(speaker=[MAX]) == ["bare1", "max1", "max3"]
    assert desk.found(entity=[JOS]) == ["bare2", "initial", "jos2", "jos3"]
    listed = list_people(desk.store, Selection(), Aliases(), limit=5)
    assert [(each.person.name, each.articles, each.quotations) for each in listed] == [(JOS, 4, 4), (MAX, 3, 3)]
    listed = list_people(desk.store, Selection(entities=(MAX,)), Aliases(), limit=5)
    assert [(each.person.name, each.articles) for each in listed] == [(MAX, 2)]


def test_organisations_are_known_by_their_initials_unless_two_share_them(desk):
    for label, name in enumerate(
        ("World Health Organization", "W.H.O.", "World Health Organisation", "Acme Ltd", "Acme")
    ):
        desk.add(str(label), name, kind="organisation")
    assert desk.found(entity=["who"]) == desk.found(entity=["the World Health Organization"]) == ["0", "1", "2"]
    assert desk.found(entity=["Acme"]) == ["3", "4"]
    desk.add("other", "Welsh Hockey Office", kind="organisation")
    assert desk.found(entity=["World Health Organization"]) == ["0", "2"]
    assert desk.meant("WHO") == ["Welsh Hockey Office", "World Health Organisation"]


def test_a_common_acronym_is_not_given_to_a_rare_name_that_happens_to_fit(desk):
    for number in range(6):
        desk.add(str(number), "FIA", kind="organisation")
    desk.add("agency", "Federal Investigation Agency", kind="organisation")
    assert desk.found(entity=["Federal Investigation Agency"]) == ["agency"]
    assert desk.meant("FIA") == ["FIA"]
    desk.add("wire", "AP", "AP Photo", "Associated Press", kind="organisation")
    assert desk.meant("AP") == ["Associated Press"]


def test_middle_names_join_but_sons_and_namesakes_of_other_kinds_do_not(desk):
    desk.add("middle", "Donald J. Trump", "Enzo Ferrari", "Xi Jinping")
    desk.add("plain", "Donald Trump", "Xi")
    desk.add("son", "Donald Trump Jr.")
    desk.add("team", "Ferrari", kind="organisation")
    assert desk.found(entity=["Donald Trump"]) == desk.found(entity=["Xi Jinping"]) == ["middle", "plain"]
    assert len(desk.meant("Trump")) == 2
    assert (desk.found(entity=["Ferrari"]), desk.found(entity=["Enzo Ferrari"])) == (["team"], ["middle"])
    assert "Did you mean Enzo Ferrari?" in could_mean(desk.store, "Enzo", [])


def test_aliases_join_scripts_and_a_change_needs_no_new_run(desk, tmp_path):
    for label, name in (("en", MAX), ("hi", HINDI), ("hi-bare", "वेरस्टैपेन"), ("jos", JOS), ("bare", "Verstappen")):
        desk.add(label, name)
    desk.add("long", "Max Emilian Verstappen")
    (file := tmp_path / "aliases.csv").write_text(f"{MAX},{HINDI}\n", "utf-8")
    for typed in (MAX, HINDI, "वेरस्टैपेन"):
        assert desk.found(str(file), speaker=[typed]) == ["en", "hi", "hi-bare", "long"]
    file.write_text(f"{MAX},Verstappen\n")
    assert desk.found(str(file), entity=[MAX]) == ["bare", "en", "long"]
    assert desk.found(str(file), entity=[JOS]) == ["jos"]


def test_quotations_come_latest_first_in_pages_with_the_undated_last(desk):
    for label in ("undated", "late", "early"):
        desk.add(label, JOS, MAX)
    desk.store.database.write(outcomes.update().values(published_at=None))
    desk.ledger.sql("UPDATE outcomes SET published_at = '2026-03-14 00:00:00' WHERE seq = 2")
    desk.ledger.sql("UPDATE outcomes SET published_at = '2026-03-01 00:00:00' WHERE seq = 3")
    (person,) = resolve(desk.store, MAX, Aliases())

    def page(**paging):
        found = quotations_of(desk.store, person, Selection(), **paging)
        return [(desk.labels[each.stored.record.id], each.point.speaker) for each in found]

    assert page() == [("late", MAX), ("early", MAX), ("undated", MAX)]
    assert page(limit=1, offset=1) == [("early", MAX)]


def test_search_finds_a_record_by_its_address_or_id(ledger):
    moved = ledger.add("https://www.a.example/story/?p=7&utm_source=x", article(), final="https://b.example/new")
    lost = ledger.add("https://www.a.example/story/?p=8", shell(), name="row 12")
    catch_up(ledger.store)
    for typed, wanted in (
        *((moved, [moved]), ("a.example/story?p=7#top", [moved]), (" http://b.example/new/ ", [moved])),
        *((lost.upper(), [lost]), ("https://a.example/story/?p=8&fbclid=1", [lost]), ("row 12", [lost])),
        ("https://www.a.example/story/", []),
    ):
        assert [item.id for item in record_page(ledger.store, read_filters(search=typed)).items] == wanted, typed


@pytest.mark.parametrize(
    "spellings",
    ["हिन्दी हिंदी", "सम्बन्ध संबंध सम्बंध", "पञ्जाब पन्जाब पंजाब", "ठण्डा ठंडा", "इन्सान इंसान", "पाँच पांच पॉंच", "गये गए", "नयी नई"],
)
def test_hindi_spellings_of_one_word_are_one(spellings):
    assert len(set(words_of(spellings))) == len(set(map(name_key, spellings.split()))) == 1


def test_a_half_nasal_that_no_anusvara_stands_for_is_kept():
    assert words_of("अन्य तुम्हारा अन्न प्रत्येक ये") == ["अन्य", "तुम्हारा", "अन्न", "प्रत्येक", "ये"]


def test_a_surname_with_more_bearers_than_are_loaded_is_decided_for_a_rare_one(desk):
    common = [f"{first}{second}ra Singh" for first in "BDGKMP" for second in "aeiou"]
    for label in ("crowd", "again"):
        desk.add(label, *common)
    desk.add("rare", "Zora Singh", story="clear")
    desk.add("bare", "Singh", story="clear")
    desk.add("untyped", "Singh", kind="other", story="clear")
    assert desk.found(speaker=["Zora Singh"]) == ["bare", "rare", "untyped"]
    desk.add("rival", "Zubin Singh", story="clear")
    assert desk.found(speaker=["Zora Singh"]) == ["rare"]
    assert len(desk.meant("Singh")) == 10


def test_a_place_that_one_article_takes_for_a_person_is_not_listed(desk):
    for label, kind in enumerate(("place", "place", "person")):
        desk.add(str(label), "Lake Sarrin", kind=kind)
    desk.add("driver", MAX)
    for selection in (Selection(), Selection(languages=("en",))):
        assert [each.person.name for each in list_people(desk.store, selection, Aliases(), limit=1)] == [MAX]
