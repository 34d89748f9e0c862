"""A system's answers in the official `{"id": "answer"}` layout, and their scores."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from caesar.data import metrics, tables
from caesar.data.formats import json_files
from caesar.data.records import Record, counted
from caesar.errors import InputError
from caesar.system import files


@dataclass(frozen=True)
class Scores:
    exact_match: float | None
    """Percent, like `f1`. None if no question has a gold answer."""
    f1: float | None
    questions: int
    scored: int
    notices: Sequence[str]


def load(path: Path) -> dict[str, str]:
    return parse(files.read_bytes(path, tables.MOST_BYTES + 1), path.name)


def parse(data: bytes, name: str) -> dict[str, str]:
    """Also takes Hugging Face's list of `id` and `prediction_text`."""
    if len(data) > tables.MOST_BYTES:
        raise tables.too_large(name)
    value = json_files.parse(files.decode(data, name), name)
    if isinstance(value, list) and all(
        isinstance(item, dict) and {"id", "prediction_text"} <= item.keys() for item in value
    ):
        value = {tables.text_of(item["id"]): item["prediction_text"] for item in value}
    if not isinstance(value, dict) or any(isinstance(a, list | dict) for a in value.values()):
        raise InputError(
            f'{name} is not a predictions file. It must be one JSON object: {{"id": "answer", …}}.'
        )
    return {
        key.strip(): tables.text_of(answer).encode(errors="replace").decode()
        for key, answer in value.items()
    }


def to_json(predictions: Mapping[str, str]) -> bytes:
    return json.dumps(predictions, indent=0).encode()


def score(records: Sequence[Record], predictions: Mapping[str, str]) -> Scores:
    """A question with no gold answer is left out, and one with no prediction scores zero."""
    scored = [record for record in records if record.golds]
    pairs = [(predictions[r.id], r.gold_texts) for r in scored if r.id in predictions]
    notices = []
    if len(scored) < len(records):
        notices.append(
            f"{len(scored):,} of {len(records):,} scored: a question with no gold answer is left "
            "out of exact match and F1."
        )
    if missing := len(scored) - len(pairs):
        notices.append(
            f"No prediction was given for {counted(missing, 'question')}: each scores 0."
        )
    if strangers := len(predictions.keys() - {record.id for record in records}):
        notices.append(f"Ignored {counted(strangers, 'prediction')} whose id is not in the data.")
    if not scored:
        return Scores(None, None, len(records), 0, notices)
    exact_match = 100 * sum(metrics.exact_match(*pair) for pair in pairs) / len(scored)
    f1 = 100 * sum(metrics.f1(*pair) for pair in pairs) / len(scored)
    return Scores(exact_match, f1, len(records), len(scored), notices)
