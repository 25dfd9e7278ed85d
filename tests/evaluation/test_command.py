import gzip
import json

import pytest

from evaluation.__main__ import main
from evaluation.folds import site_of

PARAGRAPHS = [
    "The harbour of Vigo reopened on Monday, three days after a storm tore two cranes from the northern quay.",
    "“We have checked every berth and the ferries can run again,” said Ana Ruiz, who manages the port.",
    "Repairs will cost about 4 million euros and should be finished before the summer, the city council said.",
    "Fishing crews, who lost most of a week at sea, have asked the regional government to cover their wages.",
]


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    monkeypatch.setenv("PARCFERME_TIER", "default")  # The command sets it, and this undoes that afterwards.
    folder = tmp_path / "pages" / "ours"
    (folder / "pages").mkdir(parents=True)
    story = "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS)
    html = f"<html><meta charset=utf-8><body><article><h1>Harbour reopens</h1>{story}</article></body></html>"
    (folder / "pages" / "a.html.gz").write_bytes(gzip.compress(html.encode()))
    row = {"id": "a", "url": "https://example.org/a", "kind": "article", "title": "Other", "body": " ".join(PARAGRAPHS)}
    (folder / "truth.jsonl").write_text(json.dumps(row))
    return tmp_path


def test_figures_are_printed_and_saved_beside_a_peer(corpus, capsys):
    saved = corpus / "figures.json"
    main(
        [str(corpus), "--only", "pages", "invariants/ours", "--peers", "trafilatura", "--errors", "--json", str(saved)]
    )
    figures = {row["figure"]: row for row in json.loads(saved.read_text())}
    assert figures["body_f1"]["parcferme"] == figures["body_r"]["trafilatura"] == 1
    assert figures["labels_changed"]["cases"] == 18
    assert "ours\ttitle_acc\ta: 'Harbour reopens' for 'Other'" in capsys.readouterr().out


@pytest.mark.parametrize("only", ["pages/wild", "entities"])
def test_a_set_that_is_not_there_is_an_error(corpus, only):
    with pytest.raises(SystemExit, match=f"nothing to measure for {only}"):
        main([str(corpus), "--only", only])


def test_folds_are_never_replaced_by_the_shipped_models(corpus):
    with pytest.raises(FileNotFoundError, match="fold"):
        main([str(corpus), "--only", "pages", "--folds", str(corpus / "folds")])


def test_a_site_is_a_registered_domain_or_else_the_source_of_the_page():
    assert site_of({"id": "a", "url": "https://news.example.co.uk/a"}) == "example.co.uk"
    assert site_of({"id": "a", "url": None, "source": {"repo": "owner/crawl"}}) == "owner/crawl"
