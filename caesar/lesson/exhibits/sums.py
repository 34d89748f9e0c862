"""One of the network's numbers, worked out again line by line from what went into it.

Each line is worked from the figures as they are written, so a student with a calculator gets the
same. The result may therefore differ from the model's in its last digit.
"""

import math
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from caesar.reader.document import Document
from caesar.reading import Array, Reading, Span

_TERMS_SHOWN = 3
_DECIMALS = ((0.01, 5), (0.1, 4), (10, 3), (100, 2), (math.inf, 0))  # for numbers below each size


class Line(NamedTuple):
    label: str
    working: str
    value: float
    ruled: bool = False
    """Whether it draws on the lines above it."""


class Sum(NamedTuple):
    title: str
    lines: Sequence[Line]
    """The last is the result."""
    in_model: float
    """The same number as the model itself computed it."""
    frame: int | None = None
    """In a picture with a slider, the one position at which it shows."""


def figure(value: float) -> str:
    """A number to three or four figures, as a person writes it."""
    if isinstance(value, int):
        return f"{value:,}"
    digits, _, power = _digits(written(value)).partition("e")
    if power:
        raised = str(int(power)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
        digits += f"×10{raised}"
    return digits.replace("-", "−")


def written(value: float) -> float:
    """The number that `figure` writes."""
    return float(_digits(value).replace(",", ""))


def _digits(value: float) -> str:
    size = abs(value)
    if not size:
        return "0.000"
    if not 0.001 <= size < 1_000_000:
        return f"{value:.2e}"
    digits = f"{value:,.{next(places for below, places in _DECIMALS if size < below)}f}"
    return re.sub(r"(\.\d{3}\d*?)0+$", r"\1", digits)


def product(label: str, left: float, right: float, ruled: bool = False) -> Line:
    return Line(label, f"{figure(left)} × {figure(right)}", written(left) * written(right), ruled)


def quotient(label: str, top: float, bottom: float) -> Line:
    return Line(label, f"{figure(top)} ÷ {figure(bottom)}", written(top) / written(bottom), True)


def difference(label: str, left: float, right: float) -> Line:
    working = f"{figure(left)} − {figure(right)}".replace("− −", "+ ")
    return Line(label, working, written(left) - written(right), ruled=True)


def added(lines: Sequence[Line], label: str) -> list[Line]:
    """`lines`, with their total under them."""
    return [*lines, Line(label, "", sum(written(line.value) for line in lines), ruled=True)]


def dot(left: Array, right: Array, total: str, labels: Sequence[str] = ()) -> list[Line]:
    """A dot product: its largest terms, what all the others add to those, and the total."""
    terms = left.astype(float) * right
    order = np.argsort(-abs(terms), kind="stable").tolist()
    lines = [
        product(labels[index] if labels else f"no. {index + 1}", left[index], right[index])
        for index in order[:_TERMS_SHOWN]
    ]
    if others := order[_TERMS_SHOWN:]:
        rest = terms.sum() - sum(written(line.value) for line in lines)
        lines.append(Line(f"the other {len(others)}", "", rest))
    return added(lines, total)


def cosine(left: Array, right: Array) -> list[Line]:
    lines = dot(left, right, "dot product")
    first, second = (written(float(np.linalg.norm(vector))) for vector in (left, right))
    if not first * second:
        return [*lines, Line("cosine: a vector of zeros has none, so", "", 0.0, ruled=True)]
    working = f"{figure(lines[-1].value)} ÷ ({figure(first)} × {figure(second)})"
    value = written(lines[-1].value) / (first * second)
    return [*lines, Line("cosine: divide by both lengths", working, value, ruled=True)]


def softmax(score: float, scores: Array, index: int, others: str, result: str) -> list[Line]:
    """The share of `score`, which stands at `index` among `scores`."""
    own = math.exp(written(score))
    rest = float(np.exp(np.delete(scores, index).astype(float)).sum())
    return [
        Line("its own", f"exp({figure(score)})", own),
        Line(f"the other {len(scores) - 1} {others}, likewise", "", rest),
        quotient(result, own, written(own) + written(rest)),
    ]


def ends(first: str, last: str, start: float, end: float, result: str) -> list[Line]:
    """The probability of starting at the word `first`, times that of ending at `last`."""
    return [
        Line(f"starts at “{first}”", "", float(start)),
        Line(f"ends at “{last}”", "", float(end)),
        product(result, start, end, ruled=True),
    ]


def span(reading: Reading, passage: Document, quoted: Span, result: str) -> list[Line]:
    """Start times end. Spans that cut a word are widened to `quoted`, and are added to it."""
    rows, tokens = reading.rows_at(quoted.start, quoted.end), reading.window_tokens
    starts, stops, window = reading.start_probabilities, reading.end_probabilities, reading.window
    whole = reading.tokens_at(quoted.start, quoted.end)
    parts = [
        (first, last)
        for first in rows
        for last in range(first, min(rows.stop, first + reading.info.longest_answer))
        if passage.whole(window[first], window[last]) == (whole[0], whole[-1])
    ] or [(rows[0], rows[-1])]
    parts.sort(key=lambda part: -starts[part[0]] * stops[part[1]])
    # The reader pools only its likeliest spans, which are the first few of these.
    totals = np.cumsum([starts[first] * stops[last] for first, last in parts])
    parts = parts[: abs(totals - quoted.probability).argmin() + 1]
    if parts == [(rows[0], rows[-1])]:
        first, last = parts[0]
        return ends(tokens[first].word, tokens[last].word, starts[first], stops[last], result)
    lines = [
        product(f"“{tokens[first].word}” to “{tokens[last].word}”", starts[first], stops[last])
        for first, last in parts
    ]
    if others := lines[_TERMS_SHOWN:]:
        rest = sum(line.value for line in others)
        lines[_TERMS_SHOWN:] = [Line(f"the other {len(others)}", "", rest)]
    return added(lines, "widened to whole words")


def loss(first: str, last: str, start: float, end: float) -> list[Line]:
    *lines, both = ends(first, last, start, end, "both")
    value = -math.log(written(both.value))
    return [*lines, both, Line("loss", f"−ln({figure(both.value)})", value, ruled=True)]


def lstm(
    weights: Mapping[str, Array], name: str, inputs: Array, outputs: Array, number: int
) -> list[Line]:
    """One number of the LSTM `name`'s output for the last of `inputs`, from its earlier ones."""
    rows = number + outputs.shape[1] * np.arange(4)  # torch stacks the gates as i, f, g, o
    from_word = inputs @ weights[f"{name}.weight_ih_l0"][rows].T
    earlier = np.vstack([np.zeros_like(outputs[:1]), outputs[: len(inputs) - 1]])
    from_past = earlier @ weights[f"{name}.weight_hh_l0"][rows].T
    from_past += (weights[f"{name}.bias_ih_l0"] + weights[f"{name}.bias_hh_l0"])[rows]
    totals = (from_word + from_past).astype(float)
    gates = 1 / (1 + np.exp(-totals))
    gates[:, 2] = np.tanh(totals[:, 2])
    before = memory = 0.0
    for admit, forget, candidate, _ in gates:
        before, memory = memory, forget * memory + admit * candidate

    def gate(label: str, squash: str, index: int) -> Line:
        word, past = written(from_word[-1, index]), written(from_past[-1, index])
        value = math.tanh(word + past) if squash == "tanh" else 1 / (1 + math.exp(-word - past))
        return Line(label, f"{squash}({_added(figure(word), figure(past))})", written(value))

    lines = [
        gate("forget", "σ", 1),
        gate("input", "σ", 0),
        gate("candidate", "tanh", 2),
        gate("output", "σ", 3),
    ]
    forget, admit, candidate, release = (line.value for line in lines)
    kept, new = product("", forget, before), product("", admit, candidate)
    memory = written(kept.value + new.value)
    cell = _added(kept.working, new.working)
    output = f"{figure(release)} × tanh({figure(memory)})"
    return [
        *lines,
        Line("cell: forget × old cell + input × candidate", cell, memory, ruled=True),
        Line("output × tanh(cell)", output, release * math.tanh(memory), ruled=True),
    ]


def _added(first: str, second: str) -> str:
    return f"{first} + {second}".replace("+ −", "− ")
