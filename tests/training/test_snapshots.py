from dataclasses import replace

import pytest
import torch

from caesar import InputError
from caesar.data.records import DataSet
from caesar.model.network import Config
from caesar.reader import checkpoint, snapshots
from caesar.training.recipes import Recipe
from caesar.training.snapshots import schedule
from caesar.training.train import Run, train

TINY = Recipe(
    Config("caesar", hidden=16),
    epochs=1.0,
    batch_size=16,
    learning_rate=0.01,
    warm_up_steps=5,
    precision="float32",
    scorings=4,
    head_start=False,
)


@pytest.fixture
def run(toy_records, lexicon, tmp_path):
    data, out = [DataSet("toy", toy_records)], tmp_path / "toy.safetensors"
    return Run(TINY, data, lexicon, out, tmp_path / "runs", snapshots=tmp_path / "snapshots")


def kill(progress):
    if progress.step == 14:
        raise KeyboardInterrupt


@pytest.mark.parametrize("steps", [1, 2, 24, 999, 2_600, 10**6])
def test_snapshots_run_from_no_step_to_the_last_and_most_are_early(steps):
    kept, measured = schedule(steps)
    assert (kept[0], kept[-1]) == (0, steps) and set(kept) <= set(measured)
    if steps >= 24:
        assert len(kept) >= 8 and sum(step <= steps / 4 for step in kept) > len(kept) / 2


def test_snapshots_end_with_the_checkpoint_and_change_nothing_even_across_a_kill(run, lexicon):
    with pytest.raises(KeyboardInterrupt):
        train(run, "cpu", kill)
    train(run, "cpu")
    assert not list(run.state_folder.iterdir())
    taken = snapshots.load(run.snapshots, lexicon.fingerprints)
    assert (list(taken.weights), [measure.step for measure in taken.curve]) == schedule(24)
    assert taken.curve[-1].loss < taken.curve[0].loss

    train(replace(run, snapshots=None), "cpu")
    plain = checkpoint.load(run.out, lexicon)[1].state_dict()
    torch.testing.assert_close(taken.network(24).state_dict(), plain, atol=0, rtol=0)


def test_snapshots_are_refused_when_they_could_not_be_shown(run):
    with pytest.raises(InputError, match="Use the recipe caesar"):
        train(replace(run, recipe=replace(TINY, model=Config("baseline", hidden=16))), "cpu")
    with pytest.raises(KeyboardInterrupt):
        train(replace(run, snapshots=None), "cpu", kill)
    with pytest.raises(InputError, match="early weights are gone"):
        train(run, "cpu")
