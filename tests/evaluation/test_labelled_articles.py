from evaluation.labelled_articles import labelled_articles, sentence_hash, with_text

SENTENCES = ["Ana Ruiz closed the bridge.", "Photo: Tom Ray.", "“It is unsafe,” Ruiz said."]
LABELS = {
    **dict.fromkeys(("id", "language", "type", "stance", "domain")),
    "sentences": [[len(sentence), sentence_hash(sentence)] for sentence in SENTENCES],
    "entities": [
        {"kind": "person", "main": True, "mentions": [[0, 0, 8], [2, 16, 20]]},
        {"kind": "person", "main": False, "mentions": [[1, 7, 14]]},
    ],
    "other_names": [],
    "targets": [],
    "speech": [[2, 1, [[0, 0, 8]]]],
    "main_news": [0],
    "key": [0, 2],
    "unfit": [1],
}


def test_labels_follow_their_sentences_and_those_of_a_lost_sentence_are_dropped():
    row = with_text(LABELS, {"text": f"By a reporter\n\n{SENTENCES[0]} {SENTENCES[2]}"})
    assert row["entities"] == [
        {"name": "Ana Ruiz", "forms": ["Ruiz"], "kind": "person", "main": True, "mentions": [(15, 23), (59, 63)]}
    ]
    assert row["speech"] == [{"sentence": SENTENCES[2], "span": (43, 69), "direct": True, "speaker": "Ana Ruiz"}]
    assert (row["main_news"], row["unfit"], row["dropped"]) == (SENTENCES[:1], [], 1)


def test_a_corpus_without_the_articles_gives_none_and_says_so(tmp_path, caplog):
    assert labelled_articles(tmp_path) == []
    assert "0 of 308 articles" in caplog.text
