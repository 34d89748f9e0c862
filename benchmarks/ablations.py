"""What each choice is worth, from short runs of equal length, scored on held-out articles.

    python benchmarks/ablations.py train-v1.1.json

Each run keeps its state in runs/, so the same command carries on after a kill.
"""

from pathlib import Path

import torch
import typer

from caesar import model
from caesar.data.loading import load
from caesar.system import devices
from caesar.training import loop, overrides
from caesar.training.corpus import Corpus
from caesar.training.train import Run
from caesar.words.lexicon import Lexicon

TRIALS = (
    ("caesar-plus", []),
    ("caesar", []),
    ("caesar", ["tuned_words=41000"]),
    ("caesar-plus", ["match_features=false"]),
    ("caesar-plus", ["word_affinity=false"]),
    ("caesar-plus", ["self_attention=false"]),
    *(("caesar", [f"dropout={rate}"]) for rate in (0.1, 0.5, 0.3, 0.4)),
)


def main(data: Path, epochs: float = 0.25, seed: int = 0) -> None:
    data_set, lexicon, device = load(data), Lexicon.load(), devices.choose()
    short = [f"epochs={epochs}", f"seed={seed}", "crop_share=0.9", "scorings=1"]
    print("| Recipe | Change | Steps | EM | F1 |\n|---|---|--:|--:|--:|")
    for name, changes in TRIALS:
        recipe = overrides.override(overrides.named(name), [*short, *changes])
        state = Run(recipe, [data_set], lexicon, Path("ablation"), Path("runs")).state
        corpus = Corpus([data_set.records], lexicon, recipe)
        torch.manual_seed(seed)
        (point,) = loop.fit(model.build(recipe.model), corpus, device, state)
        scores = f"{point.step:,} | {point.exact_match:.1f} | {point.f1:.1f}"
        print(f"| {name} | {' '.join(changes) or 'none'} | {scores} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
