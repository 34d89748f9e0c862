"""A whole training run: from records and a recipe to a calibrated checkpoint."""

import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import torch
from torch import distributed

from caesar import model
from caesar.data.records import DataSet
from caesar.errors import InputError
from caesar.model.caesar import Caesar
from caesar.model.network import Network
from caesar.reader import checkpoint
from caesar.reader.calibration import Calibration
from caesar.reader.checkpoint import Card
from caesar.reader.reader import Reader
from caesar.system import devices
from caesar.training import loop, pretrained
from caesar.training.calibrate import calibrate
from caesar.training.corpus import Corpus
from caesar.training.recipes import Recipe
from caesar.training.snapshots import Recorder
from caesar.training.state import RunState
from caesar.words.lexicon import Lexicon

_STANDARDISED_ON = 150  # rows


@dataclass(frozen=True)
class Run:
    recipe: Recipe
    data: Sequence[DataSet]
    lexicon: Lexicon
    out: Path
    state_folder: Path
    start_from: str | None = None
    """A reader to fine-tune."""
    snapshots: Path | None = None
    """Where to save the weights at several moments of the run, for the lesson."""

    @property
    def state(self) -> RunState:
        """Named for all that decides the result, so that only the same run resumes from it."""
        digest = hashlib.sha256(repr((self.recipe, self.lexicon.fingerprints)).encode())
        if self.start_from:
            digest.update(checkpoint.locate(self.start_from).read_bytes())
        for record in (record for data in self.data for record in data.records):
            digest.update(
                repr(
                    (
                        record.title,
                        record.passage,
                        record.question,
                        record.golds,
                        record.unanswerable,
                    )
                ).encode()
            )
        return RunState(self.state_folder / f"{self.out.stem}-{digest.hexdigest()[:12]}.state")


def train(
    run: Run,
    device: str = "auto",
    report: Callable[[loop.Progress], None] = lambda progress: None,
    tell: Callable[[str], None] = lambda notice: None,
) -> Card | None:
    """Train, calibrate and save. Of several processes, only the first reports and saves."""
    corpus = Corpus([data.records for data in run.data], run.lexicon, run.recipe)
    network, calibration = starting_point(run, corpus)
    state, recorder = run.state, None
    with _processes(devices.choose(device)) as chosen:
        first = loop.place()[0] == 0
        if first:
            for notice in _plan(run, corpus, chosen, state):
                tell(notice)
        if first and run.snapshots:
            names = ", ".join(data.name for data in run.data)
            recorder = Recorder(network.to(chosen), corpus, names, state, run.snapshots)
            report = recorder.before(report)
        try:
            curve = loop.fit(network, corpus, chosen, state, report)
        except RuntimeError as error:
            if not devices.is_out_of_memory(error):
                raise
            raise InputError(
                "The GPU ran out of memory. Lower the batch size (--set batch_size=8) or use "
                "--device cpu."
            ) from error
    if not first:
        return None

    tell("Fitting the confidence on the held-out articles.")
    held_out = [example.record for example in corpus.held_out]
    card = Card(
        name=run.out.stem,
        config=network.config,
        selector=run.recipe.selector,
        summary_length=run.recipe.summary_length,
        parameters=sum(weight.numel() for weight in network.parameters()),
        fingerprints=run.lexicon.fingerprints,
        calibration=calibration,
        recipe=asdict(run.recipe),
        data={
            "name": ", ".join(data.name for data in run.data),
            "training_questions": len(corpus.training),
            "held_out_questions": len(held_out),
            "held_out_articles": sorted({record.title for record in held_out} - {""}),
            "fine_tuned_from": run.start_from and checkpoint.card(run.start_from).name,
        },
        curve=[point._asdict() for point in curve],
    )
    reader = Reader(card, network.half().float(), run.lexicon, chosen)  # as it will be stored
    others = [example.record for example in corpus.training]
    card = replace(card, calibration=calibrate(reader, corpus.held_out_records, others))
    checkpoint.save(run.out, card, network)
    if recorder:
        recorder.finish()
    state.path.unlink()
    return card


def outcome(card: Card) -> str:
    """The held-out score of the weights that were kept, and of those that the run began with."""
    if not card.recipe["keep_best"]:
        return f"with held-out F1 {card.curve[-1]['f1']:.1f}."
    before, best = card.curve[0], max(card.curve, key=lambda point: point["f1"])
    if best is before:
        return (
            f"with the weights that it began with: no step raised held-out F1 above "
            f"{before['f1']:.1f}. Try more questions, or another learning_rate."
        )
    return (
        f"with the weights of step {best['step']:,}: held-out F1 rose from {before['f1']:.1f} "
        f"to {best['f1']:.1f}."
    )


def starting_point(run: Run, corpus: Corpus) -> tuple[Network, Calibration]:
    torch.manual_seed(run.recipe.seed)
    network = model.build(run.recipe.model)
    if isinstance(network, Caesar) and not run.recipe.head_start:
        network.begin_as_noise()
    if network.transformer and not run.start_from:
        sample = corpus.training[:: len(corpus.training) // _STANDARDISED_ON + 1]
        texts = [text.words.split(" ") for e in sample for text in (e.passage, e.question)]
        pretrained.fill(network.transformer, run.recipe.transformer, texts)
    if not (lender := run.start_from or run.recipe.warm_start):
        return network, Calibration()
    card, trained = checkpoint.load(lender, run.lexicon)
    try:
        network.load_state_dict(trained.state_dict(), strict=bool(run.start_from))
    except RuntimeError as error:
        raise InputError(
            f"The weights of {card.name} do not fit this network. When fine-tuning, leave the "
            "architecture and its sizes as they are. To train from nothing, use --set warm_start=."
        ) from error
    return network, card.calibration if run.start_from else Calibration()


def _plan(run: Run, corpus: Corpus, device: torch.device, state: RunState) -> Iterator[str]:
    used = len(corpus.training) + len(corpus.held_out)
    if left_out := sum(len(data.records) for data in run.data) - used:
        yield f"Left out {left_out:,} questions that have no gold answer in their passage."
    yield (
        f"Training on {len(corpus.training):,} questions, with {len(corpus.held_out):,} held out, "
        f"on {device}."
    )
    if state.path.exists():
        yield f"Resuming from {state.path}."


@contextmanager
def _processes(device: torch.device) -> Iterator[torch.device]:
    """Join the other processes that `torchrun` or `accelerate launch` started, if there are any."""
    if int(os.environ.get("WORLD_SIZE", "1")) == 1:
        yield device
        return
    if device.type == "cuda":
        device = devices.choose(f"cuda:{os.environ.get('LOCAL_RANK', '0')}")
        torch.cuda.set_device(device)
    nccl = device.type == "cuda" and distributed.is_nccl_available()
    distributed.init_process_group("nccl" if nccl else "gloo")
    try:
        yield device
    finally:
        distributed.destroy_process_group()
