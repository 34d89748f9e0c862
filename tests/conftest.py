import asyncio
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, settings

from caesar import cli

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_data_folder(monkeypatch, tmp_path_factory):
    """No test reads or writes the analyses of the person who runs it."""
    monkeypatch.setenv("CAESAR_DATA_DIR", str(tmp_path_factory.mktemp("data")))


@pytest.fixture
def awaited():
    """`asyncio.run` in another thread, since a browser test leaves a loop running in this one."""
    with ThreadPoolExecutor(1) as thread:
        yield lambda coroutine: thread.submit(asyncio.run, coroutine).result()


@pytest.fixture(scope="session")
def reader():
    """A quick reader, for tests that hold whichever is the default."""
    from caesar import Reader

    return Reader.load("caesar-plus", device="cpu")


@pytest.fixture(scope="session")
def default_reader():
    from caesar import Reader

    return Reader.load(device="cpu")


@pytest.fixture(scope="session")
def paper_reader():
    from caesar import Reader

    return Reader.load("caesar", device="cpu")


@pytest.fixture(scope="session")
def lexicon():
    from caesar.words.lexicon import Lexicon

    return Lexicon.load()


@pytest.fixture
def command(monkeypatch, capsys):
    """Runs `caesar ARGUMENTS` in this process, and gives its status, stdout and stderr."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["caesar", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            cli.main()
        return (stopped.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def made_up():
    """An analysis whose figures can be worked out by hand, with no reader behind it.

    Each of 30 passages has a "who" question, always right, and a "when" question, right in every
    third passage. The misses are blamed on the sentence, and those in even passages are mended.
    """
    from caesar.analysis.structure import Analysis, Outcome, Setup, System
    from caesar.data.records import DataSet, GoldAnswer, Record

    records, outcomes = [], []
    for number in range(30):
        passage = f"Oda built it. It opened in 1874. It is mill {number}."
        extra = {"half": "early" if number < 15 else "late"}
        right = Outcome(0, 3, 0.9, True, 1.0, None, None, 1, 14, 0.5, False, False, accepted=True)
        when = right._replace(start=27, end=31, confidence=0.3)
        if number % 3:
            when = when._replace(
                start=0, end=3, exact_match=False, f1=0.0, gold_rank=2, accepted=False
            )
            when = when._replace(blame="sentence", mended=number % 2 == 0)
        records += [
            Record(f"who-{number}", passage, "Who built it?", (GoldAnswer("Oda", 0),), "", extra),
            Record(f"when-{number}", passage, "When was it?", (GoldAnswer("1874", 27),), "", extra),
        ]
        outcomes += [right, when]
    system = System("caesar", Setup("caesar", "abc123", "max", 200), outcomes)
    return Analysis(DataSet("mills.csv", records), (system,))


@pytest.fixture
def beside():
    """`beside(analysis, name={"id": "answer"})` adds systems that otherwise answer as its first."""
    from caesar.analysis import run
    from caesar.analysis.slicing.results import Results
    from caesar.data import predictions

    def adding(analysis, **systems):
        same = Results.of(analysis).shown.predictions
        entrants = [run.Entrant(predictions.of(same | own), name) for name, own in systems.items()]
        return run.finished(run.compare(analysis, entrants))

    return adding


@pytest.fixture(scope="session")
def tiny_transformer(tmp_path_factory):
    """The folder of a small untrained BERT, saved as `Trainer` saves one. It takes 64 pieces."""
    import string

    import torch
    import transformers

    folder = tmp_path_factory.mktemp("models") / "tiny-bert"
    letters = string.ascii_lowercase + string.digits
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "mill", "built", "who", "was"]
    words += [*letters, *(f"##{letter}" for letter in letters), *string.punctuation]
    vocabulary = {word: number for number, word in enumerate(words)}
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    config = transformers.BertConfig(
        vocab_size=len(words),
        hidden_size=16,
        num_hidden_layers=2,
        num_attention_heads=4,
        intermediate_size=32,
        max_position_embeddings=66,
        initializer_range=0.3,
    )
    with torch.random.fork_rng():
        torch.manual_seed(0)
        transformers.BertForQuestionAnswering(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def abstainer():
    """`caesar-plus` under another name, made to abstain wherever the question has "planet"."""
    from dataclasses import replace

    from caesar import Reader
    from caesar.reader.backend import Backend

    inner = Reader.load("caesar-plus", device="cpu")._backend

    class Abstaining(Backend):
        info = replace(inner.info, name="abstainer", can_abstain=True, calibrated=False)
        weights = staticmethod(inner.weights)

        def run(self, jobs, trace, flatten):
            return [
                replace(result, no_answer=0.9) if "planet" in job.question.source else result
                for job, result in zip(jobs, inner.run(jobs, trace, flatten), strict=True)
            ]

    return Reader.over(Abstaining())


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """The folder of an untrained BERT, laid out as a published one is."""
    import torch
    import transformers

    folder, letters = tmp_path_factory.mktemp("bert"), "abcdefghijklmnopqrstuvwxyz0123456789"
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "mill", "un", "##able", *".,'?"]
    pieces += [*letters, *(f"##{letter}" for letter in letters)]
    (folder / "vocab.txt").write_text("\n".join(pieces), "utf-8")
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=3,
        num_attention_heads=1,
        intermediate_size=128,
        initializer_range=0.1,
    )
    transformers.BertModel(config).save_pretrained(folder)
    return folder
