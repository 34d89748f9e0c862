"""What each of `caesar-context`'s additions is worth, from short runs of equal length.

    python -m benchmarks.additions train-v1.1.json unanswerable.json MORE.json...

The first file is SQuAD. Every run starts from `caesar-plus`, and is scored on held-out articles.
"""

import copy
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import typer

from benchmarks.quality import sampled
from caesar import limits
from caesar.data.loading import load
from caesar.data.records import Record
from caesar.system import devices
from caesar.training import loop, overrides, retyping, train
from caesar.training.corpus import Corpus
from caesar.training.recipes import RECIPES
from caesar.training.state import RunState
from caesar.words.lexicon import Lexicon

RECIPE = RECIPES["caesar-context"]
SHORT = ["crop_share=1", "warm_up_steps=16", "decay_share=1", "scored_questions=1"]
TYPED = (retyping.typo, retyping.keywords, retyping.polite)


def main(files: list[Path], steps: int = 150, questions: int = 600) -> None:
    data, lexicon, device = [load(path) for path in files], Lexicon.load(), devices.choose()
    whole = Corpus([each.records for each in data], lexicon, RECIPE)
    squad, *rest = ([r for r in records if r.golds] for records in whole.held_out_records)
    plain, draw = sampled(squad, questions), Random(0)
    groups = {
        "SQuAD": plain,
        "SQuAD, retyped": [draw.choice(TYPED)(record, draw) for record in plain],
        "The other sets": [r for each in rest for r in sampled(each, questions // 5)],
    }
    # Every run draws on the same few passages, so that the transformer reads few.
    passages = dict.fromkeys(example.record.passage for example in whole.training)
    share = 1.5 * steps * RECIPE.batch_size / len(whole.training)
    used = {passage for passage in passages if draw.random() < share}
    whole.training = [example for example in whole.training if example.record.passage in used]
    articles = {record.title for record in data[0].records}
    trials: dict[str, tuple[list[str], Callable[[Record], bool]]] = {
        "all the additions": ([], lambda record: True),
        "without the transformer or the no-answer output": (
            ["architecture=caesar_plus", "removed_share=0"],
            lambda record: not record.unanswerable,
        ),
        "without rows that have no answer": (["removed_share=0"], lambda r: not r.unanswerable),
        "without the other sets": ([], lambda record: record.title in articles),
        "without retyping": (["retyped_share=0"], lambda record: True),
        "with AdamW alone": (["muon=false"], lambda record: True),
    }
    print(f"| Run | {' | '.join(groups)} |\n|---|--:|--:|--:|")
    for name, (changes, is_kept) in trials.items():
        corpus = copy.copy(whole)  # which shares the transformer's vectors
        corpus.training = [example for example in whole.training if is_kept(example.record)]
        epochs = steps * RECIPE.batch_size / len(corpus.training)
        corpus.recipe = overrides.override(replace(RECIPE, epochs=epochs), [*SHORT, *changes])
        with tempfile.TemporaryDirectory() as folder:
            run = train.Run(corpus.recipe, [], lexicon, Path("trial"), Path(folder))
            network, _ = train.starting_point(run, whole)
            loop.fit(network, corpus, device, RunState(Path(folder, "state")))
        scores = []
        for records in groups.values():
            examples = list(filter(None, map(whole.example, records)))
            examples = whole.in_context(examples, network.transformer)
            crops = [e.cropped(limits.WINDOW_TOKENS, np.random.default_rng(0)) for e in examples]
            crops.sort(key=lambda example: len(example.passage))
            scores.append(f"{loop.score(network, crops, lexicon, device)[1]:.1f}")
        print(f"| {name} | {' | '.join(scores)} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
