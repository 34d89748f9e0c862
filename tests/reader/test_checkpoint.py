import errno
import json
from dataclasses import replace
from pathlib import Path

import pytest
import safetensors.torch
import torch

from caesar import InputError, Reader
from caesar.reader import checkpoint
from caesar.words import vectors
from caesar.words.lexicon import Lexicon

FIXTURES = Path(__file__).parents[1] / "fixtures"
SOURCE = checkpoint.locate("caesar")


def rewritten(path, **changes):
    with safetensors.safe_open(SOURCE, "pt") as file:
        header = json.loads(file.metadata()["caesar"]) | changes
    safetensors.torch.save_file({"x": torch.zeros(1)}, path, {"caesar": json.dumps(header)})
    return path


def test_a_checkpoint_comes_back_as_it_was_saved(tmp_path, lexicon):
    card, network = checkpoint.load("caesar", lexicon)
    checkpoint.save(tmp_path / "copy", card, network)
    copied_card, copied = checkpoint.load(tmp_path / "copy", lexicon)
    assert copied_card == card
    torch.testing.assert_close(copied.state_dict(), network.state_dict(), atol=0, rtol=0)


@pytest.mark.parametrize("name", checkpoint.shipped())
def test_a_shipped_checkpoint_says_how_it_was_trained(name, lexicon):
    card = checkpoint.card(name)
    assert (card.name, card.fingerprints) == (name, lexicon.fingerprints)
    assert card.recipe["model"]["architecture"] == card.config.architecture
    assert card.data["held_out_articles"]
    *earlier, last = (point["f1"] for point in card.curve)
    assert last > max([50, *earlier[:1]])


def test_a_missing_checkpoint_is_named_beside_those_that_exist(tmp_path):
    with pytest.raises(InputError, match=r"absent.*Check the path, or use one of caesar-context"):
        Reader.load(tmp_path / "absent")


@pytest.mark.parametrize("kept", [0, 5, 200, -1])
def test_a_checkpoint_that_is_cut_short_is_refused(tmp_path, kept):
    (tmp_path / "cut").write_bytes(SOURCE.read_bytes()[:kept])
    with pytest.raises(InputError, match=r"cut short.*Copy it again"):
        Reader.load(tmp_path / "cut")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 4}, r"format 4.*Upgrade CAESAR"),
        ({"config": {"architecture": "later"}}, r"no architecture 'later'.*upgrade CAESAR"),
        ({"config": {"architecture": "caesar", "hidden": "wide"}}, "damaged"),
        ({"config": None}, "damaged"),
        ({}, "damaged"),
    ],
)
def test_a_header_that_cannot_be_followed_is_refused(tmp_path, changes, message):
    with pytest.raises(InputError, match=message):
        Reader.load(rewritten(tmp_path / "odd", **changes))


def test_a_vector_table_is_not_a_checkpoint():
    with pytest.raises(InputError, match="is a vector table, not a checkpoint"):
        Reader.load(vectors.SHIPPED)


def test_a_checkpoint_refuses_another_vector_table():
    with pytest.raises(InputError, match="was trained with the vector table"):
        Reader.load("caesar", vectors=FIXTURES / "vectors-v1.safetensors")


def test_a_checkpoint_refuses_another_tokeniser(tmp_path):
    fingerprints = Lexicon.load().fingerprints._replace(tokeniser="other")._asdict()
    with pytest.raises(InputError, match="was trained with the tokeniser other"):
        Reader.load(rewritten(tmp_path / "odd", fingerprints=fingerprints))


def test_a_full_disk_leaves_the_earlier_checkpoint_and_no_half_file(tmp_path, monkeypatch, lexicon):
    card, network = checkpoint.load("caesar", lexicon)
    checkpoint.save(tmp_path / "mine", card, network)
    write = Path.write_bytes

    def fill_up(path, data):
        write(path, data[:100])
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    with pytest.raises(InputError, match=r"No space left on device\. Free some space"):
        checkpoint.save(tmp_path / "mine", replace(card, name="later"), network)
    assert list(tmp_path.iterdir()) == [tmp_path / "mine"]
    assert checkpoint.load(tmp_path / "mine", lexicon)[0] == card
