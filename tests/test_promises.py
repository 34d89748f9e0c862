"""What programs and stored files may rely on. Add to these lists; never change or remove."""

import dataclasses
import inspect
import json
from pathlib import Path

import pytest
import safetensors.torch
import torch
import typer

import caesar
from caesar import Reader, Reading, cli, model, paths
from caesar.model.network import Config
from caesar.reader import checkpoint
from caesar.reader.reader import Options
from caesar.ui import shell

FIXTURES = Path(__file__).parent / "fixtures"

READER = "--reader --selector --summary-length --device --vectors"
COLUMNS = (
    "--sheet --header-row --passage-column --question-column --answer-column --start-column "
    "--id-column"
)
COMMANDS = {
    "app": (0, "--port --host --reader --device --vectors"),
    "ask": (0, f"--question --passage --passage-file --key-sentence --json {READER}"),
    "readers": (0, "--json"),
    "doctor": (0, "--reader --device"),
    "evaluate": (1, f"--abstain --predictions --json {READER} {COLUMNS}"),
    "score": (2, f"--no-answer-odds --json {COLUMNS}"),
    "download": (0, "--to"),
    "analyse": (1, f"--out --predictions --no-answer-odds --abstain {READER} {COLUMNS}"),
    "compare": (1, f"--reader --predictions --json --out --fail-on-drop {COLUMNS}"),
    "rewrite": (1, f"--rule --out --json {READER} {COLUMNS}"),
    "probe": (0, "--reader --json"),
    "retention": (1, f"--selector --lengths --join-articles --vectors --json {COLUMNS}"),
    "train": (1, "--data --out --from --set --device --vectors"),
    "vectors": (1, "--out --words"),
    "rarity": (1, "--out"),
}
READING = (
    "reader device selector summary_length passage question answer alternatives confidence "
    "answerable tokens question_tokens unknown_tokens unknown_question_tokens sentences "
    "key_sentence window affinity passage_attention question_attention start_probabilities "
    "end_probabilities notices"
)
READERS = (
    "caesar-context caesar-plus caesar match-lstm dcn bidaf mpcm rasor reasonet chunk-reader "
    "fine-grained-gating baseline"
)


def test_the_names_of_the_library():
    assert {"Analysis", "InputError", "Reader", "Reading", "analyse"} <= set(caesar.__all__)
    assert "compare" in caesar.__all__
    assert all(callable(getattr(caesar, name)) for name in caesar.__all__)
    assert issubclass(caesar.InputError, ValueError)
    for method, arguments in [
        (Reader.load, ["reader", "device", "vectors"]),
        (Reader.read, ["self", "passage", "question"]),
        (Reader.read_many, ["self", "pairs"]),
        (Reader.stream, ["self", "pairs"]),
    ]:
        assert list(inspect.signature(method).parameters)[: len(arguments)] == arguments
    keywords = {"selector", "summary_length", "key_sentence", "trace", "flatten_attention"}
    assert keywords <= Options.__annotations__.keys()


def test_the_fields_of_a_reading(reader):
    assert {*READING.split(), "trace"} <= {field.name for field in dataclasses.fields(Reading)}
    plain = reader.read("The mill was built by Oda Venn.", "Who built it?").to_dict()
    assert {*READING.split(), "version"} <= plain.keys()
    for span in (plain["answer"], *plain["alternatives"]):
        assert {"text", "start", "end", "probability"} <= span.keys()
    for token in (*plain["tokens"], *plain["question_tokens"]):
        assert {"text", "start", "end"} <= token.keys()
    assert {"start", "end", "score"} <= plain["sentences"][0].keys()


@pytest.mark.parametrize("name", COMMANDS)
def test_the_arguments_and_flags_of_each_command(name):
    arguments, flags = COMMANDS[name]
    parameters = typer.main.get_command(cli.app).commands[name].params
    assert sum(p.param_type_name == "argument" for p in parameters) == arguments
    assert set(flags.split()) <= {flag for p in parameters for flag in p.opts}


def test_the_routes():
    assert next(iter(shell.PAGES)) == "read"
    for route in ("read", "walkthrough", "summariser", "errors", "compare"):
        assert route in shell.PAGES and (paths.ROOT / "pages" / f"{route}.py").is_file()


def test_the_names_of_the_readers():
    assert set(READERS.split()) <= set(checkpoint.shipped())


def test_the_shipped_tables_are_those_that_users_checkpoints_were_trained_with(lexicon):
    assert lexicon.fingerprints == ("spacy-en-1", "cc5c77756854dd82", "8b6bdf1fee7ce1a0")


@pytest.mark.parametrize(
    ("question", "answer", "start", "chances"),
    [
        ("Who has the piano?", "Ann", 47, (0.99997, 0.99994, 0.71658)),
        ("Who has the zither?", "Hugo", 20, (0.12385, 0.12754, 0.00519)),
    ],
)
def test_a_checkpoint_and_a_vector_table_in_format_1_answer_as_they_did(
    question, answer, start, chances
):
    reader = Reader.load(
        FIXTURES / "checkpoint-v1.safetensors", "cpu", vectors=FIXTURES / "vectors-v1.safetensors"
    )
    assert reader.lexicon.vectors.fingerprint == "cff5d4bf77d8a61c"
    assert reader.card.curve and reader.card.recipe and reader.card.data
    reading = reader.read("The boat belongs to Hugo. The piano belongs to Ann.", question)
    assert (reading.answer.text, reading.answer.start) == (answer, start)
    found = reading.answer.probability, reading.confidence, reading.answerable
    assert found == pytest.approx(chances, abs=1e-3)


def test_a_checkpoint_in_format_2_opens_with_every_weight_and_its_own_chances(tmp_path, lexicon):
    """That format has a transformer in float16, no check, and two models of eleven weights."""
    torch.manual_seed(0)
    config = {"architecture": "caesar_context", "hidden": 8, "context_size": 32}
    network = model.build(Config(**config, context_layers=1))
    shipped = checkpoint.load("caesar-context", lexicon)[1].transformer
    network.transformer.spellings.copy_(shipped.spellings)
    stored = {k: v.half() if v.is_floating_point() else v for k, v in network.state_dict().items()}
    with safetensors.safe_open(FIXTURES / "checkpoint-v1.safetensors", "pt") as file:
        header = json.loads(file.metadata()["caesar"]) | {
            "version": 2,
            "config": config | {"context_layers": 1},
            "fingerprints": lexicon.fingerprints._asdict(),
            "calibration": {"confidence": [0] * 11 + [1], "answerable": [0] * 11 + [2]},
        }
    safetensors.torch.save_file(stored, tmp_path / "old", {"caesar": json.dumps(header)})

    opened = checkpoint.load(tmp_path / "old", lexicon)[1].state_dict()
    torch.testing.assert_close(opened, stored, rtol=0, atol=0, check_dtype=False)
    reading = Reader.load(tmp_path / "old", "cpu").read("Oda built the mill.", "Who built it?")
    assert (reading.reply.kind, reading.check) == ("quote", None)
    found = reading.confidence, reading.answerable, reading.reply.chance
    assert found == pytest.approx((0.731, 0.881, 0.731 * 0.881), abs=1e-3)


def test_the_assets_fit_in_110_mebibytes():
    assert sum(f.stat().st_size for f in paths.ASSETS.rglob("*") if f.is_file()) <= 110 * 2**20
