"""Choosing a recipe by name, and changing its values."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError

from caesar import limits
from caesar.errors import InputError
from caesar.model.transformer import HEAD_SIZE
from caesar.reader.checkpoint import Card
from caesar.reader.summariser import SELECTORS
from caesar.training.recipes import RECIPES, Recipe

_BOUNDS: dict[str, dict[str, Any]] = {
    "hidden": {"ge": 2, "le": 2_048, "multiple_of": 2},
    "context_size": {"gt": 0, "le": 1_024, "multiple_of": HEAD_SIZE},
    "context_layers": {"gt": 0, "le": 24},
    **{name: {"ge": 0, "le": 24} for name in ("check_layers", "yes_or_no_passes")},
    "passes": {"pattern": r"^(\d{1,2}(\.\d+)?(, ?\d{1,2}(\.\d+)?)*)?$"},
    **{name: {"ge": 0, "le": 10**6} for name in ("epochs", "check_epochs", "fitted_questions")},
    "longest_answer": {"gt": 0, "le": limits.WINDOW_TOKENS},
    "summary_length": {"gt": 0, "le": limits.WINDOW_TOKENS},
    "decay_share": {"gt": 0, "le": 1},
    "selector": {"pattern": f"^({'|'.join(SELECTORS)})$"},
    "precision": {"pattern": "^(auto|float32|bfloat16)$"},
    **{
        name: {"ge": 0, "le": 0.9}
        for name in ("dropout", "check_dropout", "held_out_share", "turned_away", "removed_share")
    },
    **{
        name: {"ge": 0, "le": 1}
        for name in ("weight_decay", "crop_share", "retyped_share", "rival_share")
    },
    **{name: {"ge": 0, "le": 10**6} for name in ("tuned_words", "warm_up_steps", "seed")},
}
"""Any other number must be above 0."""
_PATHS = ("transformer", "warm_start", "checker", "check_from")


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
        check_learning_rate=recipe.check_learning_rate / 5,
        warm_up_steps=10,
        crop_share=0.0,
        held_out_share=0.15,
        keep_best=True,
        scorings=6,
        batches_an_update=1,
        decay_share=1.0,
    )


def override(recipe: Recipe, settings: Iterable[str]) -> Recipe:
    """Apply settings such as `epochs=1` or `dropout=0.3` to a recipe and to its model."""
    for setting in settings:
        name, _, text = (part.strip() for part in setting.partition("="))
        name = name.lower().replace("-", "_")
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
    if name == "vector_size":
        raise InputError("vector_size follows the table of vectors. Choose that with --vectors.")
    positive = {"gt": 0, "le": 10**9} if kind in (int, float) else {}
    bounded: Any = Annotated[kind, Field(**_BOUNDS.get(name, positive))]
    try:
        return TypeAdapter(bounded).validate_python(text if name in _PATHS else text.lower())
    except ValidationError as error:
        raise InputError(f"{name} cannot be {text!r}. {error.errors()[0]['msg']}.") from error
