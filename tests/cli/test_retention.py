import json
from pathlib import Path

import pytest

VAULT = "Gulls circle the pier. " * 4 + "The vault code is 7315."


@pytest.fixture
def data(tmp_path):
    rows = [
        f"{VAULT},What is the vault code?,7315",
        f"{VAULT},Who circles?,Gulls",
        f"{VAULT},Why?,",
    ]
    path = tmp_path / "questions.csv"
    path.write_text("\n".join(["passage,question,answer", *rows]), "utf-8")
    return path


def test_it_prints_the_percent_kept_at_each_length(command, data):
    status, out, err = command(
        "retention", data, "--selector", "first", "--lengths", "5,25", "--json"
    )
    assert (status, json.loads(out)) == (0, {"5": 50, "25": 100})
    assert "2 of 3 scored" in err
    _, out, _ = command("retention", data, "--selector", " Align", "--lengths", "sentence, 6")
    assert out.splitlines() == ["key sentence  100.00%", "    6 tokens  100.00%"]


def test_a_gold_with_no_offset_is_kept_if_any_of_its_places_is(command, tmp_path):
    path = tmp_path / "twice.csv"
    path.write_text(f"passage,question,answer\nBus 7315 left. {VAULT},Vault code?,7315", "utf-8")
    assert json.loads(command("retention", path, "--lengths", "6", "--json")[1]) == {"6": 100}


def test_it_scores_sentences_with_the_vectors_that_it_is_given(command, tmp_path):
    path = tmp_path / "synonym.csv"
    rows = "passage,question,answer\nGulls circle. A physician came.,Which doctor?,physician"
    path.write_text(rows, "utf-8")
    few_words = Path(__file__).parents[1] / "fixtures" / "vectors-v1.safetensors"
    for flags, kept in (([], 100), (["--vectors", few_words], 0)):
        out = command("retention", path, "--lengths", "sentence", "--json", *flags)[1]
        assert json.loads(out) == {"sentence": kept}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        *((["--lengths", bad], "is not a summary length") for bad in ("0", "1.5", "", "5,x", "²")),
        (["--selector", "best"], "There is no selector 'best'"),
        (["--join-articles"], "names no articles"),
    ],
)
def test_a_bad_option_is_named(command, data, flags, message):
    status, out, err = command("retention", data, *flags)
    assert (status, out) == (2, "") and message in err
