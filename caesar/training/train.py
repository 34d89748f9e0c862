"""A whole training run: from records and a recipe to a calibrated checkpoint."""

import hashlib
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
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
from caesar.reader.backends.networks import NetworkBackend
from caesar.reader.calibration import Calibration
from caesar.reader.checkpoint import Card
from caesar.reader.reader import Reader
from caesar.system import devices
from caesar.text import cleaning
from caesar.training import check, labels, loop, pretrained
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
        digest = hashlib.sha256(
            repr((self.recipe, self.lexicon.fingerprints, cleaning.VERSION)).encode()
        )
        for lender in filter(None, (self.start_from, self.recipe.check_from)):
            digest.update(checkpoint.locate(lender).read_bytes())
        for record in (record for data in self.data for record in data.records):
            digest.update(
                repr(
                    (
                        record.title,
                        record.passage,
                        record.question,
                        record.golds,
                        labels.kind(record),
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
    recipe = run.recipe
    corpus = Corpus([data.records for data in run.data], run.lexicon, recipe)
    network, earlier = starting_point(run, corpus)
    state, recorder = run.state, None
    check_state = RunState(state.path.with_suffix(".check.state"))
    curve = list(earlier.curve) if earlier else []
    check_curve = earlier.data.get("check_curve", []) if earlier and network.checker else []
    with _processes(devices.choose(device)) as chosen:
        first = loop.place()[0] == 0
        if first:
            for notice in _plan(corpus, chosen, [state, check_state]):
                tell(notice)
        if first and run.snapshots:
            names = ", ".join(data.name for data in run.data)
            recorder = Recorder(network.to(chosen), corpus, names, state, run.snapshots)
            report = recorder.before(report)
        with _within_memory():
            if recipe.epochs:
                curve = [
                    each._asdict() for each in loop.fit(network, corpus, chosen, state, report)
                ]
            if network.checker and recipe.check_epochs:
                if first:
                    tell("Training the check.")
                points = check.fit(network.checker, corpus, chosen, check_state, report)
                check_curve = [each._asdict() for each in points]
            elif recipe.check_from:
                check_curve = checkpoint.card(recipe.check_from).data.get("check_curve", [])
    if not first:
        return None

    held_out = [record for records in corpus.held_out_records for record in records]
    card = Card(
        name=run.out.stem,
        config=network.config,
        selector=recipe.selector,
        summary_length=recipe.summary_length,
        parameters=sum(weight.numel() for weight in network.parameters()),
        fingerprints=run.lexicon.fingerprints,
        calibration=earlier.calibration if earlier else Calibration(),
        recipe=asdict(recipe),
        data={
            "name": ", ".join(data.name for data in run.data),
            "training_questions": len(corpus.training_records),
            "held_out_questions": len(held_out),
            "held_out_articles": sorted({record.title for record in held_out} - {""}),
            "fine_tuned_from": earlier and earlier.name,
            "check_curve": check_curve,
        },
        curve=curve,
    )
    checkpoint.round_as_stored(network)
    if recipe.fitted_questions:
        tell("Fitting the chances on the held-out articles.")
        reader = Reader(NetworkBackend(card, network, run.lexicon, chosen), run.lexicon)
        card = replace(card, calibration=calibrate(reader, corpus))
    checkpoint.save(run.out, card, network)
    if recorder:
        recorder.finish()
    for each in (state, check_state):
        each.path.unlink(missing_ok=True)
    return card


def outcome(card: Card) -> str:
    """The held-out score of the weights that were kept, and of those that the run began with."""
    recipe, said = card.recipe, []
    if recipe["epochs"]:
        said.append(_outcome(card.curve, recipe["keep_best"]))
    if card.config.check_layers and recipe["check_epochs"]:
        said.append(f"Its check ends {_outcome(card.data['check_curve'], recipe['keep_best'])}")
    return " ".join(
        said if recipe["epochs"] else ["with its first three stages as they were.", *said]
    )


def _outcome(curve: Sequence[Mapping[str, float]], keep_best: bool) -> str:
    if not keep_best:
        return f"with held-out F1 {curve[-1]['f1']:.1f}."
    before, best = curve[0], max(curve, key=lambda point: point["f1"])
    if best is before:
        return (
            f"with the weights that it began with: no step raised held-out F1 above "
            f"{before['f1']:.1f}. Try more questions, or another learning_rate."
        )
    return (
        f"with the weights of step {best['step']:,}: held-out F1 rose from {before['f1']:.1f} "
        f"to {best['f1']:.1f}."
    )


def starting_point(run: Run, corpus: Corpus) -> tuple[Network, Card | None]:
    """The network to train, and the card of any reader that it is fine-tuned from."""
    if not (run.recipe.epochs or run.start_from):
        raise InputError("With epochs=0 nothing would be trained. Use --from, or more epochs.")
    torch.manual_seed(run.recipe.seed)
    network = model.build(run.recipe.model)
    if isinstance(network, Caesar) and not run.recipe.head_start:
        network.begin_as_noise()
    if network.transformer and not run.start_from:
        sample = corpus.training[:: len(corpus.training) // _STANDARDISED_ON + 1]
        texts = [text.words.split(" ") for e in sample for text in (e.passage, e.question)]
        pretrained.fill(network.transformer, run.recipe.transformer, texts)
    card, lent = None, {}
    if lender := run.start_from or run.recipe.warm_start:
        card, trained = checkpoint.load(lender, run.lexicon)
        lent = trained.state_dict()
    if network.checker:
        if run.recipe.check_from:
            giver = checkpoint.load(run.recipe.check_from, run.lexicon)[1].checker
            if not giver:
                raise InputError(f"{run.recipe.check_from} has no check. Name a reader that has.")
            lent |= giver.state_dict(prefix="checker.")
        elif not (card and card.config.check_layers):
            pretrained.fill_checker(network.checker, run.recipe.checker)
            lent |= network.checker.state_dict(prefix="checker.")
    else:
        lent = {name: value for name, value in lent.items() if not name.startswith("checker.")}
    try:
        network.load_state_dict(lent, strict=bool(run.start_from))
    except RuntimeError as error:
        raise InputError(
            f"The weights of {card.name if card else run.recipe.check_from} do not fit this "
            "network. When fine-tuning, leave the architecture and its sizes as they are. To train "
            "from nothing, use --set warm_start=."
        ) from error
    if network.transformer:  # so that it learns from the vectors that it will be given later
        checkpoint.round_as_stored(network)
    return network, card if run.start_from else None


def _plan(corpus: Corpus, device: torch.device, states: Sequence[RunState]) -> Iterator[str]:
    if corpus.left_out:
        yield f"Left out {corpus.left_out:,} questions that have no gold answer in their passage."
    yield (
        f"Training on {len(corpus.training_records):,} questions, with "
        f"{sum(map(len, corpus.held_out_records)):,} held out, on {device}."
    )
    yield from (f"Resuming from {state.path}." for state in states if state.path.exists())


@contextmanager
def _within_memory() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        if not devices.is_out_of_memory(error):
            raise
        raise InputError(
            "The GPU ran out of memory. Lower the batch size (--set batch_size=8) or use "
            "--device cpu."
        ) from error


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
