import gzip
import json

import pytest
from threadpoolctl import threadpool_limits

from training.body import network, train
from training.body.labels import align


def test_blocks_are_labelled_by_the_body_that_holds_them():
    texts = [
        "Home",
        "The ferry is back in service.",
        "Fares",
        "नया पुल सोमवार को खोल दिया गया।",
        "All rights are reserved here.",
    ]
    assert align(texts, "\n".join(texts[1:4])).tolist() == [0, 1, 1, 1, 0]


@pytest.mark.slow
def test_training_gives_models_that_read_sites_they_never_saw(tmp_path, monkeypatch):
    pages = tmp_path / "corpus" / "pages" / "zyte" / "pages"
    pages.mkdir(parents=True)
    rows = []
    for number in range(12):
        story = [
            f"On day {day} of regatta {number} the wind rose after noon, and the crews came home early."
            for day in range(10)
        ]
        html = (
            "<nav><a href=/>Home</a></nav><h1>Regatta</h1><div><p>"
            + "<p>".join(story)
            + "</div><footer>Our terms</footer>"
        )
        (pages / f"{number}.html.gz").write_bytes(gzip.compress(html.encode()))
        url = f"https://desk{number % 2}.site{number // 2 * 7}.com/story"
        rows.append({"id": str(number), "url": url, "kind": "article", "body": "\n\n".join(story)})
    (pages.parent / "truth.jsonl").write_text("\n".join(map(json.dumps, rows)))
    work = tmp_path / "work"
    work.mkdir()
    monkeypatch.setattr(network, "STEPS", 200)
    monkeypatch.setattr(train, "FOLDS", 2)
    with threadpool_limits(1):
        assert train.build(tmp_path / "corpus", work, work) == {"zyte, mean page F1, out of fold": 1}
    assert len({file.read_bytes() for file in work.rglob("body.npz")}) == 3
