"""One of the network's numbers, worked out again line by line from what went into it."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from caesar.reading import Array, Reading

_TERMS_SHOWN = 3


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


def figure(value: float) -> str:
    """A number to three or four figures, as a person writes it."""
    size = abs(value)
    if isinstance(value, int):
        return f"{value:,}"
    if size and not 0.0005 <= size < 1_000_000:
        digits, power = f"{value:.2e}".split("e")
        raised = str(int(power)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
        return f"{digits}×10{raised}".replace("-", "−")
    return f"{value:,.{3 if size < 10 else 2 if size < 100 else 0}f}".replace("-", "−")


def dot(left: Array, right: Array, total: str, labels: Sequence[str] = ()) -> list[Line]:
    """A dot product: its largest terms, all the others together, and the total."""
    terms = left.astype(float) * right
    order = np.argsort(-abs(terms), kind="stable").tolist()
    shown, others = order[:_TERMS_SHOWN], order[_TERMS_SHOWN:]
    lines = [
        Line(
            labels[index] if labels else f"no. {index + 1}",
            f"{figure(left[index])} × {figure(right[index])}",
            terms[index],
        )
        for index in shown
    ]
    if others:
        lines.append(Line(f"the other {len(others)}", "", terms[others].sum()))
    return [*lines, Line(total, "", sum(line.value for line in lines), ruled=True)]


def cosine(left: Array, right: Array) -> list[Line]:
    lines = dot(left, right, "dot product")
    lengths = [float(np.linalg.norm(vector)) for vector in (left, right)]
    value = lines[-1].value / max(lengths[0] * lengths[1], 1e-9)
    working = f"{figure(lines[-1].value)} ÷ ({figure(lengths[0])} × {figure(lengths[1])})"
    return [*lines, Line("cosine: divide by both lengths", working, value, ruled=True)]


def softmax(score: float, scores: Array, index: int, others: str, result: str) -> list[Line]:
    """The share of `score`, which stands at `index` among `scores`."""
    own, rest = math.exp(score), float(np.exp(np.delete(scores, index).astype(float)).sum())
    return [
        Line("its own", f"exp({figure(score)})", own),
        Line(f"the other {len(scores) - 1} {others}, likewise", "", rest),
        Line(result, f"{figure(own)} ÷ {figure(own + rest)}", own / (own + rest), ruled=True),
    ]


def span(reading: Reading, rows: range, result: str) -> list[Line]:
    first, last = (reading.window_tokens[row].word for row in (rows[0], rows[-1]))
    start, end = reading.start_probabilities[rows[0]], reading.end_probabilities[rows[-1]]
    return [
        Line(f"starts at “{first}”", "", float(start)),
        Line(f"ends at “{last}”", "", float(end)),
        Line(result, f"{figure(start)} × {figure(end)}", float(start * end), ruled=True),
    ]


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
    admit, forget, candidate, release = gates[-1]

    def gate(label: str, squash: str, index: int) -> Line:
        parts = _added(figure(from_word[-1, index]), figure(from_past[-1, index]))
        return Line(label, f"{squash}({parts})", gates[-1, index])

    kept, new = f"{figure(forget)} × {figure(before)}", f"{figure(admit)} × {figure(candidate)}"
    output = release * math.tanh(memory)
    return [
        gate("forget", "σ", 1),
        gate("input", "σ", 0),
        gate("candidate", "tanh", 2),
        gate("output", "σ", 3),
        Line("cell: forget × old cell + input × candidate", _added(kept, new), memory, ruled=True),
        Line("output × tanh(cell)", f"{figure(release)} × tanh({figure(memory)})", output, True),
    ]


def _added(first: str, second: str) -> str:
    return f"{first} + {second}".replace("+ −", "− ")
