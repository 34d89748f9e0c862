"""Any extractive transformer. It reads word pieces in windows; the results are over our tokens."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from caesar.errors import InputError
from caesar.model.layers import IMPOSSIBLE
from caesar.model.network import Output
from caesar.model.spans import best_spans
from caesar.reader.backend import SPANS, Backend, Job, Result
from caesar.reader.backends import hub
from caesar.reader.backends.placement import Placement, Ran, array
from caesar.reading import Array, Notice, ReaderInfo

Indexes = NDArray[np.int64]

WIDTH = 384  # word pieces in a window, a third of them shared with the next
LONGEST_ANSWER = 30  # tokens
_CPU_BATCH = 700  # word pieces. A wide network gains nothing from more, and pays for the padding.

# Nothing in a model's files says whether it was trained to abstain, so it is asked these.
_PROBED = "The mill was built by Oda Venn in 1874. It has nine wheels, and it closed in 1931."
_PROBES = (
    "Who built the bridge?",
    "How many wheels does the cart have?",
    "When did the school close?",
    "What did Oda Venn build in 1902?",
)


@dataclass(frozen=True)
class _Window:
    """One input of the model. A place is a position in it."""

    inputs: Mapping[str, Sequence[int]]
    null: int
    """The place that the model points at to abstain."""
    places: Indexes
    """Of the passage's pieces that have more context here than in any other window."""
    firsts: Indexes
    """For each of `places`, the first row that it touches."""
    lasts: Indexes
    asked: Array
    """(places, question tokens): each token's pieces, with weights that sum to 1."""


class _Seen(NamedTuple):
    start: Array  # (places,)  logits
    end: Array
    attention: Array | None  # (layers, heads, question tokens, places)


class TransformerBackend(Backend):
    def __init__(self, name: str, device: torch.device) -> None:
        network, self._tokeniser = hub.load(name)
        config, self.device = network.config, str(device)
        self._placement = Placement(network, device, tokens_a_cpu_batch=_CPU_BATCH)
        self._cutting = threading.Lock()  # a call changes the tokeniser's own settings
        positions = getattr(config, "max_position_embeddings", -1)
        self._width = min(WIDTH, self._tokeniser.model_max_length)
        if positions > 0:
            self._width = min(self._width, positions - 2)  # RoBERTa counts from 2
        self._tokeniser.truncation_side = "right"
        # transformers' scripts train a model that pads on the left with the passage first.
        self._passage_part = 0 if self._tokeniser.padding_side == "left" else 1
        layers, parameters = config.num_hidden_layers, network.num_parameters()
        self.info = ReaderInfo(
            hub.PREFIX + name,
            PurePath(name).name or name,
            f"A transformer ({config.model_type}) of {layers} layers, from Hugging Face’s library.",
            parameters,
            longest_answer=LONGEST_ANSWER,
            can_abstain=self._can_abstain(name),
            gradients=not config.is_encoder_decoder,
        )

    def run(self, jobs: Sequence[Job], trace: bool, flatten: bool) -> list[Result]:
        cut = [self._windows(job) for job in jobs]
        every = [window for windows, _ in cut for window in windows]
        ran = iter(self._placement.run(partial(self._see, trace), every, _sizes(every), trace))
        return [
            self._result(job, windows, [next(ran) for _ in windows], told)
            for job, (windows, told) in zip(jobs, cut, strict=True)
        ]

    def weights(self) -> Mapping[str, Array]:
        return self._placement.weights()

    def gradients(self, job: Job, first: int, last: int) -> Array:
        """Only the window in which the answer begins can move it, so the rest are zero."""
        windows = self._windows(job)[0]
        window = next((each for each in windows if first in each.firsts), windows[0])

        @torch.inference_mode(False)
        @torch.enable_grad()
        def backward(network: Any, device: torch.device, batch: Sequence[_Window]) -> list[Array]:
            inputs = self._batch(batch, device)
            vectors = network.get_input_embeddings()(inputs.pop("input_ids")).requires_grad_()
            output = network(inputs_embeds=vectors, **inputs)
            places = torch.as_tensor(window.places, device=device)
            chance = vectors.new_zeros(())
            for logits, chosen in (
                (output.start_logits, window.firsts == first),
                (output.end_logits, window.lasts == last),
            ):
                if chosen.any():
                    shares = logits[0, places].log_softmax(0)
                    chance = chance + shares[torch.as_tensor(chosen, device=device)].logsumexp(0)
            return [array(torch.autograd.grad(chance, vectors)[0][0].norm(dim=1))]

        if first not in window.firsts:
            return np.zeros(len(job.window), np.float32)
        lengths = self._placement.run(backward, [window], _sizes([window]), True)[0].value
        squares = np.bincount(window.firsts, lengths[window.places] ** 2, len(job.window))
        return np.sqrt(squares).astype(np.float32)

    def _can_abstain(self, name: str) -> bool:
        nothing = np.zeros(0, np.int64)
        encoded = (self._encode(question, _PROBED) for question in _PROBES)
        windows = [
            _Window(*self._inputs(each, 0), nothing, nothing, nothing, np.zeros(0, np.float32))
            for each in encoded
        ]
        try:
            ran = self._placement.run(partial(self._see, False), windows, _sizes(windows), False)
        except (AttributeError, IndexError, RuntimeError, TypeError, ValueError) as error:
            raise InputError(
                f"{name} cannot read plain text ({str(error).splitlines()[0]}). Use a model that "
                f"needs only a question and a passage, such as {hub.EXAMPLE}."
            ) from error
        return any(
            each.value.start.argmax() == each.value.end.argmax() == window.null
            for window, each in zip(windows, ran, strict=True)
        )

    def _encode(self, question: str, passage: str) -> Any:
        """The windows, with the question cut to leave most of each for the passage."""
        with self._cutting:
            asked = self._tokeniser(question, add_special_tokens=False, verbose=False)
            pieces, most = asked.encodings[0].offsets, self._width // 3
            while len(pieces) > most:  # a cut word may come apart in other pieces
                question = question[: min(pieces[most][0], len(question) - 1)]
                pieces = self._tokeniser(question, add_special_tokens=False).encodings[0].offsets
            return self._tokeniser(
                *(([question], [passage]) if self._passage_part else ([passage], [question])),
                truncation="only_second" if self._passage_part else "only_first",
                max_length=self._width,
                stride=self._width // 3,
                return_overflowing_tokens=True,
            )

    def _inputs(self, encoded: Any, number: int) -> tuple[dict[str, list[int]], int]:
        names = [name for name in self._tokeniser.model_input_names if name in encoded]
        ids, null = encoded["input_ids"][number], self._tokeniser.cls_token_id
        return {n: encoded[n][number] for n in names}, ids.index(null) if null in ids else 0

    def _windows(self, job: Job) -> tuple[list[_Window], list[Notice]]:
        text, starts, ends = _text(job)
        asked_from, asked_to = np.array([(t.start, t.end) for t in job.question.tokens]).T
        encoded = self._encode(job.question.source[: asked_to[-1]], text)
        windows, shared = [], self._width // 3
        for number, encoding in enumerate(encoded.encodings):
            offsets = np.array(encoding.offsets)
            parts = {None: -1, self._passage_part: 1}  # a marker, the passage, or 0: the question
            part = np.array([parts.get(each, 0) for each in encoding.sequence_ids])
            places = np.flatnonzero(part == 1)
            is_last = number == len(encoded.encodings) - 1
            places = places[shared // 2 if number else 0 : None if is_last else -shared // 2]
            firsts = ends.searchsorted(offsets[places, 0], "right")
            lasts = starts.searchsorted(offsets[places, 1]) - 1
            kept = firsts <= lasts  # not so for white space or markup
            asked = (offsets[:, :1] < asked_to) & (asked_from < offsets[:, 1:])
            asked &= (part == 0)[:, None]
            weights = (asked / asked.sum(0).clip(min=1)).astype(np.float32)
            inputs, null = self._inputs(encoded, number)
            windows.append(_Window(inputs, null, places[kept], firsts[kept], lasts[kept], weights))
        told = []
        if (part == 0).sum() >= shared - 1 and offsets[part == 0].max() < asked_to[-1]:
            text = f"The question is long, and only its first {(part == 0).sum()} pieces were read."
            told.append(Notice(text, "question cut"))
        return windows, told

    def _batch(self, windows: Sequence[_Window], device: torch.device) -> dict[str, Tensor]:
        width, padding = max(_sizes(windows)), {"input_ids": self._tokeniser.pad_token_id or 0}
        return {
            name: torch.tensor(
                [
                    [*each.inputs[name], *[padding.get(name, 0)] * (width - len(each.inputs[name]))]
                    for each in windows
                ],
                device=device,
            )
            for name in windows[0].inputs
        }

    @torch.inference_mode()
    def _see(
        self, trace: bool, network: Any, device: torch.device, windows: Sequence[_Window]
    ) -> list[_Seen]:
        output = network(**self._batch(windows, device), output_attentions=trace)
        start, end, attention = array(output.start_logits), array(output.end_logits), None
        layers = getattr(output, "attentions", None) or ()
        if layers and all(layer.shape[2:] == start.shape[1:] * 2 for layer in layers):
            asked = torch.as_tensor(windows[0].asked.T, device=device)  # traced windows go singly
            attention = array(torch.stack([asked @ layer[0] for layer in layers]))
        return [
            _Seen(start[row, :size], end[row, :size], attention)
            for row, size in enumerate(_sizes(windows))
        ]

    def _result(
        self, job: Job, windows: Sequence[_Window], ran: Sequence[Ran], told: Sequence[Notice]
    ) -> Result:
        """One softmax over all the windows' logits. A token has the sum of its pieces' shares."""
        seen: list[tuple[_Window, _Seen]] = [
            (w, r.value) for w, r in zip(windows, ran, strict=True)
        ]
        logits = np.full((2, len(job.window)), IMPOSSIBLE, np.float32)
        for window, values in seen:
            np.logaddexp.at(logits[0], window.firsts, values.start[window.places])
            np.logaddexp.at(logits[1], window.lasts, values.end[window.places])
        start, end = torch.from_numpy(logits).log_softmax(1)
        stretches = torch.from_numpy(job.stretches)[None]
        spans = best_spans(Output(start[None], end[None]), stretches, LONGEST_ANSWER, SPANS)[0]
        result = Result(spans, array(start.exp()), array(end.exp()), device=ran[0].device)
        if self.info.can_abstain:
            null = min(
                values.start[window.null] + values.end[window.null] for window, values in seen
            )
            lead = float(null - logits[0, spans[0].first] - logits[1, spans[0].last])
            result = replace(result, no_answer=float(1 + np.tanh(lead / 2)) / 2)
        notices = dict.fromkeys([*told, *(notice for each in ran for notice in each.notices)])
        return replace(result, trace=_trace(seen, len(job.window)), notices=list(notices))


def _sizes(windows: Sequence[_Window]) -> list[int]:
    return [len(window.inputs["input_ids"]) for window in windows]


def _text(job: Job) -> tuple[str, Indexes, Indexes]:
    """The text to read, as it was given but for a space at each gap, and each row's offsets."""
    tokens, parts, offsets, length = job.passage.tokens, [], [], 0
    for run in np.split(job.window, np.flatnonzero(np.diff(job.window) > 1) + 1):
        opening = tokens[run[0]].start
        parts.append(job.passage.source[opening : tokens[run[-1]].end])
        offsets.append(np.array([(tokens[i].start, tokens[i].end) for i in run]) + length - opening)
        length += len(parts[-1]) + 1
    starts, ends = np.concatenate(offsets).T
    return " ".join(parts), starts, ends


def _trace(seen: Sequence[tuple[_Window, _Seen]], rows: int) -> dict[str, Array]:
    """`layer_attention` is (rows, question tokens, layers, heads), averaged over the windows."""
    attention = None
    for window, values in seen:
        if values.attention is None:
            return {}
        paid = values.attention[..., window.places].transpose(3, 2, 0, 1)
        attention = (
            np.zeros((rows, *paid.shape[1:]), np.float32) if attention is None else attention
        )
        np.add.at(attention, window.firsts, paid / len(seen))
    return {"layer_attention": np.asarray(attention), "windows": np.array(len(seen), np.float32)}
