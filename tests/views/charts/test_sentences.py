from caesar.views.charts import sentences


def test_a_short_passage_lists_every_sentence_in_order(reader, parsed):
    written = ["The mill has <nine> wheels.", "The ferry is red.", "Gulls circle the pier."]
    reading = reader.read(" ".join(written), "What colour is the ferry?")
    page = parsed(sentences.ranking(reading))
    assert (page.texts("text"), page.texts("key")) == (written, [written[1]])
    assert page.texts("score") == [f"{sentence.score:.2f}" for sentence in reading.sentences]


def test_a_long_passage_gets_an_overview_and_its_best_few(reader, parsed):
    text = "Gulls circle the pier. " * 999 + "The vault code is 7315."
    reading = reader.read(text, "What is the vault code?")
    page = parsed(sentences.ranking(reading))
    assert len(page.texts("text")) == 5
    assert (page.texts("number")[0], page.texts("text")[0]) == ("1,000", "The vault code is 7315.")
    bars = {trace.name: trace for trace in sentences.overview(reading).data}
    assert sum(len(trace.x) for trace in bars.values()) == 200
    assert list(bars["Key sentence"].x) == [996]
    assert list(bars["Key sentence"].y) == [reading.sentences[-1].score]
