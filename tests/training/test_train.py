import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import torch

from caesar import InputError, Reader, model
from caesar.data.records import DataSet
from caesar.model.network import Config
from caesar.reader import checkpoint
from caesar.training.recipes import Recipe
from caesar.training.train import Run, outcome, train

TINY = Recipe(
    Config("caesar", hidden=32, dropout=0.1),
    epochs=1.0,
    batch_size=16,
    learning_rate=0.01,
    warm_up_steps=5,
    precision="float32",
    held_out_share=0.2,
    scorings=4,
)


@pytest.fixture
def run(toy_records, lexicon, tmp_path):
    return Run(
        TINY,
        [DataSet("toy", toy_records)],
        lexicon,
        tmp_path / "toy.safetensors",
        tmp_path / "runs",
    )


def weights(path, lexicon):
    return checkpoint.load(path, lexicon)[1].state_dict()


@pytest.mark.parametrize(("architecture", "epochs"), [("caesar", 15.0), ("caesar_plus", 3.0)])
def test_a_tiny_model_learns_the_toy_task(run, architecture, epochs):
    config = replace(TINY.model, architecture=architecture)
    card = train(replace(run, recipe=replace(TINY, model=config, epochs=epochs)), "cpu")
    assert card.curve[-1]["exact_match"] >= 90  # guessing among the three people scores 33
    assert (card.data["training_questions"], card.data["held_out_questions"]) == (320, 80)
    passage = "The boat belongs to Hugo. The piano belongs to Ann. The truck belongs to Bob."
    reading = Reader.load(run.out, "cpu").read(passage, "Who has the piano?")
    assert reading.answer.text == "Ann" and reading.confidence > 0.5


@pytest.mark.parametrize("more", [{}, {"muon": True, "retyped_share": 0.5, "keep_best": True}])
def test_a_killed_run_resumes_to_the_same_weights(run, lexicon, tmp_path, more):
    run = replace(run, recipe=replace(TINY, **more))

    def kill(progress):
        if progress.step == 12:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(run, "cpu", kill)
    steps, told = [], []
    resumed = train(run, "cpu", lambda progress: steps.append(progress.step), told.append)
    assert steps == list(range(11, 21))
    assert any(notice.startswith("Resuming") for notice in told)
    assert not list(run.state_folder.iterdir())

    unbroken = replace(run, out=tmp_path / "unbroken.safetensors")
    assert train(unbroken, "cpu").curve[-1]["f1"] == resumed.curve[-1]["f1"]
    torch.testing.assert_close(
        weights(run.out, lexicon), weights(unbroken.out, lexicon), atol=0, rtol=0
    )


def test_another_recipe_or_other_data_does_not_resume_the_run(run):
    others = replace(run, recipe=replace(TINY, seed=1)), replace(run, data=run.data * 2)
    assert len({each.state.path for each in (run, *others)}) == 3


def test_two_processes_make_the_same_update_as_one(
    toy_file, lexicon, command, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    settings = ["hidden=8", "dropout=0", "epochs=0.1", "batch_size=15", "warm_up_steps=0"]
    arguments = ["train", "caesar", "--data", toy_file, "--device", "cpu"]
    for setting in [*settings, "learning_rate=0.01", "precision=float32"]:
        arguments += ["--set", setting]
    assert command(*arguments, "--out", "one")[0] == 0
    launch = ["-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1"]
    subprocess.run(
        [sys.executable, *launch, "--nproc-per-node=2", "-m", "caesar", *arguments, "--out", "two"],
        env=os.environ | {"OMP_NUM_THREADS": "1"},
        check=True,
        timeout=240,
    )
    one, two = (weights(tmp_path / name, lexicon) for name in ("one", "two"))
    torch.manual_seed(0)
    untrained = model.build(checkpoint.card(tmp_path / "one").config).state_dict()
    name = "encoder.weight_hh_l0"
    assert (one[name] - untrained[name]).abs().mean() > 5e-3
    torch.testing.assert_close(two, one, atol=1e-3, rtol=1e-3)  # they are stored as float16


def test_fine_tuning_starts_from_the_trained_weights(
    toy_file, lexicon, command, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    status, out, _ = command(
        "train",
        "caesar",
        "--data",
        toy_file,
        "--from",
        "caesar",
        "--set",
        "epochs=0.1",
        "--set",
        "keep_best=false",
    )
    assert status == 0 and "my-caesar.safetensors" in out
    path = tmp_path / "runs" / "my-caesar.safetensors"
    assert checkpoint.card(path).data["fine_tuned_from"] == "caesar"
    before, after = (weights(each, lexicon)["encoder.weight_hh_l0"] for each in ("caesar", path))
    assert 0 < (after - before).abs().max() < 0.01


def test_a_run_that_keeps_its_best_weights_says_whether_it_helped(run, lexicon, tmp_path):
    plus = replace(TINY, model=replace(TINY.model, architecture="caesar_plus"), keep_best=True)
    card = train(replace(run, recipe=replace(plus, epochs=3.0)), "cpu")
    assert card.curve[0]["step"] == 0 and card.curve[0]["f1"] < 50
    assert f"F1 rose from {card.curve[0]['f1']:.1f} to" in outcome(card)

    wrecking = replace(plus, learning_rate=0.5, epochs=0.5)
    again = replace(run, recipe=wrecking, start_from=str(run.out), out=tmp_path / "again")
    card = train(again, "cpu")
    assert card.curve[-1]["f1"] < card.curve[0]["f1"] and "no step raised" in outcome(card)
    torch.testing.assert_close(weights(again.out, lexicon), weights(run.out, lexicon))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nero"], "no recipe 'nero'"),
        (["caesar", "--set", "speed=1"], "no value 'speed'"),
        (
            ["caesar", "--set", "epochs=many"],
            "epochs cannot be 'many'. Input should be a valid number",
        ),
        (["caesar", "--set", "epochs=nan"], "epochs cannot be 'nan'"),
        (["caesar", "--set", "dropout=1"], "less than or equal to 0.9"),
        (["caesar", "--set", "vector_size=50"], "with --vectors"),
        (["caesar", "--passage-column", "nowhere"], "nowhere"),
        (["caesar-context", "--set", "transformer=."], "could not be loaded"),
        (["caesar", "--from", "caesar-plus"], "Use the recipe caesar-plus"),
        (["caesar", "--from", "caesar", "--set", "hidden=8"], "do not fit"),
        (["caesar", "--out", "."], "is a folder"),
    ],
)
def test_a_bad_run_is_refused_before_it_starts(toy_file, command, arguments, message):
    status, _, error = command("train", *arguments, "--data", toy_file)
    assert status == 2 and message in error


def test_the_checkpoint_never_replaces_the_questions(toy_file, command):
    status, _, error = command("train", "caesar", "--data", toy_file, "--out", toy_file)
    assert status == 2 and "file of questions itself" in error


def test_bfloat16_is_refused_on_a_processor_that_lacks_it(run, monkeypatch):
    monkeypatch.setattr(torch.backends.mkldnn, "is_available", lambda: False)
    with pytest.raises(InputError, match="cannot train in bfloat16"):
        train(replace(run, recipe=replace(TINY, precision="bfloat16")), "cpu")


def test_a_run_that_diverges_saves_no_checkpoint(run):
    with pytest.raises(InputError, match="Lower the learning rate"):
        train(replace(run, recipe=replace(TINY, learning_rate=1e30)), "cpu")
    assert not run.out.exists()


def test_a_tiny_context_reader_learns_to_abstain_from_two_files_and_fine_tunes(
    toy_file, tiny_bert, command, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    rows = json.loads(toy_file.read_bytes())
    absent = {"question": "Who has the violin?", "answer": "", "is_impossible": True}
    Path("none.json").write_text(json.dumps([row | absent for row in rows[::2]]), "utf-8")
    settings = [f"transformer={tiny_bert}", "context_size=32", "context_layers=1", "warm_start="]
    settings += [f"checker={tiny_bert}", "check_layers=1", "check_learning_rate=0.003"]
    settings += ["hidden=16", "epochs=4", "learning_rate=0.01", "warm_up_steps=5", "batch_size=16"]
    arguments = ["train", "caesar-context", "--data", toy_file, "--data", "none.json"]
    assert command(*arguments, *(f"--set={each}" for each in settings), "--out", "first")[0] == 0
    assert checkpoint.card(Path("first")).data["name"] == "toy.json, none.json"
    status, out, _ = command(*arguments, "--from", "first", "--set", "epochs=0.2", "--out", "next")
    assert status == 0 and "held-out F1" in out and "Its check ends" in out

    passage = "The boat belongs to Hugo. The piano belongs to Ann. The truck belongs to Bob."
    for name in ("first", "next"):
        pairs = [(passage, f"Who has the {thing}?") for thing in ("piano", "violin")]
        piano, violin = Reader.load(Path(name), "cpu").read_many(pairs)
        assert (piano.answer.text, piano.abstains) == ("Ann", False)
        assert violin.abstains and violin.answerable < 0.5
