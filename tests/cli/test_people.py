import csv
import json
from pathlib import Path

from tests.support.command import LOOPBACK, parcferme
from tests.support.pages import PARAGRAPHS, TITLE, article

TEXT = "\n\n".join((*PARAGRAPHS, '"I had no grip at all in the last ten laps," Nils Lindqvar said.'))


def table(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_rows_reach_the_filters_the_exports_and_a_persons_quotations():
    def run(second_date):
        with Path("rows.csv").open("w", encoding="utf-8-sig", newline="") as file:
            rows = [
                (1, "14 March 2026", "Fox News", "ours", TEXT),
                (2, second_date, "CNN", "theirs", f"{TEXT} It rained."),
            ]
            csv.writer(file).writerows(
                [("id", "Published", "Source", "site", "text", "title"), *((*row, TITLE) for row in rows)]
            )
        assert parcferme("run", "rows.csv", "--workers", "1").code == 0

    run("03/04/2026")
    filters = ("--speaker", "okonde", "--language", "en", "--published-until", "14 March 2026")
    ran = parcferme("export", *filters, "--per", "point", "-o", "quotes.csv")
    assert "want of a date of publication: 1" in ran.err
    (row,) = table("quotes.csv")
    assert (row["point_speaker"], row["site"], row["extra_site"]) == ("Amara Okonde", "fox news", "ours")
    assert row["published_utc"] == "2026-03-14T00:00:00+00:00"

    run("2026-04-03")
    Path("aliases.csv").write_text("Amara Okonde,अमारा\n", "utf-8")
    said = [json.loads(line) for line in parcferme("people", "अमारा", "--aliases", "aliases.csv").out.splitlines()]
    assert [(each["published"], each["site"]) for each in said] == [("2026-04-03", "cnn"), ("2026-03-14", "fox news")]
    assert {TEXT[each["start"] : each["end"]] for each in said} == {PARAGRAPHS[2]}

    parcferme("people", "--source", "Fox News", "--story", said[1]["story"], "-o", "people.csv")
    listed = {row["name"]: (row["articles"], row["quotations"]) for row in table("people.csv")}
    assert listed["Nils Lindqvar"] == ("1", "1")


def test_a_mended_date_reaches_the_record_of_a_row_that_is_fetched(site):
    site.serve("/story", article())
    url = site.url("/story")
    for typed, wanted in (("03/04/2026", None), ("2026-04-03", "2026-04-03")):
        Path("rows.csv").write_text(f"url,published\n{url},{typed}\n")
        (record,) = parcferme("run", "rows.csv", "--workers", "1", *LOOPBACK).records
        assert record.to_dict()["article"]["published"]["value"] == wanted
