"""Choosing a recipe by name, and changing its values."""

import math
from collections.abc import Callable, Iterable
from dataclasses import asdict, replace
from typing import Any

from caesar import limits
from caesar.errors import InputError
from caesar.reader.checkpoint import Card
from caesar.reader.summariser import SELECTORS
from caesar.training.recipes import RECIPES, Recipe

Rule = tuple[str, Callable[[Any], bool]]


def _one_of(*choices: str) -> Rule:
    return " or ".join(choices), lambda value: value in choices


def _between(least: float, most: float) -> Rule:
    return f"from {least:,} to {most:,}", lambda value: least <= value <= most


_POSITIVE: Rule = ("above 0", lambda value: 0 < value < math.inf)
_ANYTHING: Rule = ("", lambda value: True)
_RULES: dict[str, Rule] = {
    "architecture": _ANYTHING,
    "hidden": ("a multiple of 2 from 2 to 2,048", lambda value: value in range(2, 2049, 2)),
    "dropout": _between(0, 0.9),
    "longest_answer": _between(1, limits.WINDOW_TOKENS),
    "tuned_words": _between(0, 100_000),
    "weight_decay": _between(0, 1),
    "warm_up_steps": _between(0, 10**9),
    "crop_share": _between(0, 1),
    "held_out_share": _between(0, 0.9),
    "seed": _between(0, 10**6),
    "summary_length": _between(1, limits.WINDOW_TOKENS),
    "precision": _one_of("auto", "float32", "bfloat16"),
    "selector": _one_of(*SELECTORS),
}
_KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "a name"}


def named(name: str) -> Recipe:
    if name.lower() not in RECIPES:
        raise InputError(f"There is no recipe {name!r}. Use one of {', '.join(RECIPES)}.")
    return RECIPES[name.lower()]


def for_fine_tuning(recipe: Recipe, card: Card) -> Recipe:
    """The trained reader's own network, and a gentle, short schedule on whole passages."""
    if card.config.architecture != recipe.model.architecture:
        raise InputError(
            f"{card.name} is a {card.title} network, which this recipe does not train. Use the "
            f"recipe {card.config.architecture.replace('_', '-')}."
        )
    return replace(
        recipe,
        model=card.config,
        epochs=3.0,
        batch_size=16,
        learning_rate=recipe.learning_rate / 10,
        warm_up_steps=10,
        crop_share=0.0,
        held_out_share=0.15,
    )


def override(recipe: Recipe, settings: Iterable[str]) -> Recipe:
    """Apply settings such as `epochs=1` or `dropout=0.3` to a recipe and to its model."""
    for setting in settings:
        name, _, text = (part.strip().lower() for part in setting.partition("="))
        name = name.replace("-", "_")
        values = asdict(recipe)
        of_model = values.pop("model")
        if name in of_model:
            model = replace(recipe.model, **{name: _parse(name, text, type(of_model[name]))})
            recipe = replace(recipe, model=model)
        elif name in values:
            kind = Recipe.__annotations__[name]
            recipe = replace(recipe, **{name: _parse(name, text, kind)})
        else:
            known = ", ".join([*values, *of_model])
            raise InputError(f"A recipe has no value {name!r}. Use NAME=VALUE with one of {known}.")
    return recipe


def _parse(name: str, text: str, kind: type) -> Any:
    try:
        value = {"true": True, "false": False}[text] if kind is bool else kind(text)
    except (KeyError, ValueError) as error:
        raise InputError(f"{name} must be {_KINDS[kind]}, not {text!r}.") from error
    wanted, allows = _RULES.get(name, _ANYTHING if kind is bool else _POSITIVE)
    if not allows(value):
        raise InputError(f"{name} must be {wanted}, not {text!r}.")
    return value
