"""The manual's example of a new reader, from its one file and one recipe to an answer."""

import importlib
import re
import sys

from caesar import Reader, model
from caesar.paths import ROOT
from caesar.training import recipes

ROWS = [
    f"{name} built the mill in {year}.,Who built the mill?,{name}"
    for year, name in enumerate(["Oda", "Tom", "Anna", "Ruth", "Peter", "Elena"], 1870)
]


def test_a_model_file_and_a_recipe_are_enough(tmp_path, monkeypatch, command):
    manual = (ROOT / "docs" / "readers.md").read_text("utf-8")
    source, recipe = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    (tmp_path / "two_looks.py").write_text(source, "utf-8")
    monkeypatch.setattr(model, "__path__", [*model.__path__, str(tmp_path)])
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    importlib.invalidate_caches()
    monkeypatch.setitem(recipes.RECIPES, *eval(f"{{{recipe}}}", vars(recipes)).popitem())
    data, out = tmp_path / "mills.csv", tmp_path / "two-looks.safetensors"
    data.write_text("\n".join(["passage,question,answer", *ROWS]), "utf-8")

    settings = ("--set", "epochs=20", "--set", "warm_up_steps=1", "--device", "cpu")
    status, _, errors = command("train", "two-looks", "--data", data, "--out", out, *settings)

    assert status == 0, errors
    reader = Reader.load(out, "cpu")
    assert reader.card.title == "Two Looks"
    assert (
        reader.read("Henry built the mill in 1900.", "Who built the mill?").answer.text == "Henry"
    )


def test_a_subclass_of_a_shipped_network_is_found(tmp_path, monkeypatch):
    source = "from caesar.model.caesar_plus import CaesarPlus\nclass Wider(CaesarPlus): ..."
    (tmp_path / "wider.py").write_text(source, "utf-8")
    monkeypatch.setattr(model, "__path__", [*model.__path__, str(tmp_path)])
    importlib.invalidate_caches()
    assert model.architecture("wider").__name__ == "Wider"
