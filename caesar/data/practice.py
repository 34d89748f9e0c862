"""The practice set: model-written passages with model-labelled answers. It is not a benchmark."""

from dataclasses import replace
from functools import cache

from caesar.data import loading
from caesar.data.records import DataSet
from caesar.paths import ASSETS

NAME = "Practice set (model-written, model-labelled; not a benchmark)"


@cache
def load() -> DataSet:
    return replace(loading.load(ASSETS / "practice.json"), name=NAME, columns={})
