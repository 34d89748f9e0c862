"""Label Studio's full export: tasks, each with its `data` and the annotations made on it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from caesar.data import columns
from caesar.data.tables import Table


def recognise(table: Table) -> bool:
    return "data" in table.columns and not {"annotations", "completions"}.isdisjoint(table.columns)


def read(table: Table) -> Table:
    return replace(table, roles={"prediction": ""}).rewritten(_question)


def _question(task: Mapping[str, Any]) -> Mapping[str, Any]:
    data = task["data"] if isinstance(task.get("data"), dict) else {}
    identifier = {} if columns.named("id", list(data)) else {"id": task.get("id")}
    if answers := list(_answers(task.get("annotations", task.get("completions")))):
        return identifier | data | {"gold": answers}
    offered = columns.named("answer", list(data))  # given to the annotators, who left it alone
    return identifier | data | {"gold": data[offered[0]] if offered else None}


def _answers(annotations: Any) -> Iterator[Any]:
    """Each span that was marked, and each answer that was typed."""
    for annotation in annotations if isinstance(annotations, list) else ():
        match annotation:
            case {"result": list(results)} if not annotation.get("was_cancelled"):
                for result in results:
                    match result:
                        case {"value": {"text": _} as value}:
                            yield value
