"""The lesson's words, from a file that a teacher can edit: Markdown, LaTeX and `{{ facts }}`."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
from jinja2 import meta
from latex2mathml.converter import convert
from markdown_it import MarkdownIt

from caesar.errors import InputError
from caesar.lesson.steps import CHECK, LEARNING, STEPS, TRANSFORMER
from caesar.paths import ASSETS
from caesar.system import files

SHIPPED = ASSETS / "lesson.toml"

_VERSION = 1
_NEEDED = ("title", "text", "equations", "question", "answer")
_OPTIONAL = (*LEARNING, CHECK, TRANSFORMER, "exercises")
"""A teacher's file may be older than these parts, and then has the shipped words for them."""
_INLINE_MATHS = re.compile(r"\$(?!\s)([^$]+)(?<!\s)\$(?!\d)([.,:;?]?)")
_PRIME = re.compile(r"(?<=\b[A-Za-z])'(?![a-z])")
_LETTER = re.compile(r"<mi>(?=([A-Za-z]|&#x003[B-C]\w;)</mi>)")
_MARKDOWN = MarkdownIt()


def _literal(fact: object) -> str:
    """As character references, which neither Markdown nor the maths reads as markup."""
    return re.sub(r"[\W_]", lambda match: f"&#{ord(match.group())};", str(fact))


_JINJA = jinja2.Environment(undefined=jinja2.StrictUndefined, finalize=_literal)


class Words(NamedTuple):
    """One step's words for one text, as HTML."""

    recap: str
    text: str
    equations: str
    question: str
    answer: str


class Exercise(NamedTuple):
    name: str
    title: str
    task: str
    """As HTML, as is `good`."""
    good: str
    """What a good answer holds."""


@dataclass(frozen=True)
class Script:
    name: str
    short_path: list[str]
    steps: Mapping[str, Mapping[str, Any]]
    exercises: list[Exercise]

    def title(self, step: str) -> str:
        return str(self.steps[step]["title"])

    def path(self, short: bool) -> list[str]:
        return self.short_path if short else list(STEPS)

    def beside(self, step: str, short: bool, by: int) -> str | None:
        """The path's next step if `by` is 1, or its last if -1, even from a step that is off it."""
        path = self.path(short)
        order = (path if step in path else list(STEPS))[::by]
        return next((other for other in order[order.index(step) + 1 :] if other in path), None)

    def words(self, step: str, facts: Mapping[str, object]) -> Words:
        written, filled = self.steps[step], {}
        for field in Words._fields:
            try:
                if field == "equations":
                    filled[field] = "".join(_maths(line, "block") for line in written[field])
                else:
                    filled[field] = _prose(written.get(field, ""), facts)
            except InputError as error:
                raise _fault(self.name, f"the {field} of [{step}] {error}") from error
        return Words(**filled)


def load(path: Path = SHIPPED) -> Script:
    """Read afresh each time, so that an edit shows at the next click."""
    return _parse(files.read_bytes(path), path.name)


@lru_cache(maxsize=2)
def _parse(data: bytes, name: str) -> Script:
    try:
        steps = tomllib.loads(files.decode(data, name))
    except tomllib.TOMLDecodeError as error:
        raise _fault(name, f"{error}. Check the quotation marks and brackets there") from error
    if steps.pop("version", None) != _VERSION:
        raise _fault(
            name, f"the first setting must be version = {_VERSION}, which this CAESAR reads"
        )
    path = steps.pop("short_path", None)
    if not (path and _is_strings(path) and set(path) <= set(STEPS)):
        raise _fault(name, f"short_path must be a list of steps, from {', '.join(STEPS)}")
    if missing := [part for part in _OPTIONAL if part not in steps]:
        shipped = tomllib.loads(SHIPPED.read_text("utf-8"))
        steps |= {part: shipped.get(part) for part in missing}
    exercises = _exercises(steps.pop("exercises"), name)
    if unknown := steps.keys() - STEPS.keys():
        raise _fault(name, f"there is no step [{min(unknown)}]. The steps are {', '.join(STEPS)}")
    for step in STEPS:
        if problem := _problem(steps.get(step)):
            raise _fault(name, f"[{step}] {problem}")
    return Script(name, list(dict.fromkeys(path)), steps, exercises)


def _exercises(written: object, name: str) -> list[Exercise]:
    if not isinstance(written, dict):
        raise _fault(name, "each exercise must have a heading such as [exercises.my-name]")
    found = []
    for key, parts in written.items():
        is_whole = isinstance(parts, dict) and parts.keys() == {"title", "task", "good"}
        if not (is_whole and _is_strings(list(parts.values()))):
            raise _fault(name, f"[exercises.{key}] needs title, task and good, in quotation marks")
        try:
            task, good = (_prose(parts[field], {}) for field in ("task", "good"))
        except InputError as error:
            raise _fault(name, f"[exercises.{key}] {error}") from error
        found.append(Exercise(key, parts["title"], task, good))
    return found


def _problem(written: object) -> str | None:
    if not isinstance(written, dict):
        return "is missing"
    if unknown := written.keys() - {*_NEEDED, "recap"}:
        return f"cannot have {min(unknown)!r}. A step has {', '.join(_NEEDED)} and perhaps recap"
    if missing := [field for field in _NEEDED if field not in written]:
        return f"has no {missing[0]}"
    if not _is_strings(written["equations"]):
        return "needs its equations as a list, such as ['a = b']"
    wrong = [f for f, value in written.items() if f != "equations" and not isinstance(value, str)]
    return f"needs its {wrong[0]} in quotation marks" if wrong else None


def _is_strings(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _prose(written: str, facts: Mapping[str, object]) -> str:
    try:
        template, names = _template(written)
        if unknown := names - facts.keys():
            raise jinja2.UndefinedError(f"{min(unknown)!r} is not one of {', '.join(facts)}")
        filled = template.render(facts)
    except (jinja2.TemplateError, TypeError, ValueError, ArithmeticError) as error:
        raise InputError(f"has a mistake in its braces: {str(error).rstrip('.')}") from error
    return _rendered(filled)


@lru_cache(maxsize=256)
def _rendered(markdown: str) -> str:
    return str(_MARKDOWN.render(_INLINE_MATHS.sub(_inline, markdown)))


def _inline(match: re.Match[str]) -> str:
    """A stop after a symbol stays on the symbol's line."""
    return f'<span class="unbroken">{_maths(match[1], "inline")}{match[2]}</span>'


@lru_cache(maxsize=128)
def _template(written: str) -> tuple[jinja2.Template, set[str]]:
    return _JINJA.from_string(written), meta.find_undeclared_variables(_JINJA.parse(written))


@lru_cache(maxsize=256)
def _maths(latex: str, display: str) -> str:
    """MathML, which browsers draw with no script and no font to fetch."""
    problem = f"has LaTeX that cannot be read: {latex}"
    try:
        # A text font's prime is raised already, and would be raised twice.
        mathml: str = convert(_PRIME.sub(r"\\text{′}", latex), display=display)
    except Exception as error:  # the converter's own errors share no narrower base
        raise InputError(problem) from error
    if "\\" in mathml:  # it passes an unknown command through
        raise InputError(problem)
    return _LETTER.sub('<mi class="letter">', mathml)  # in italics, with no need of a maths font


def _fault(name: str, problem: str) -> InputError:
    return InputError(f"In {name}, {problem}. Mend the file and try again.")
