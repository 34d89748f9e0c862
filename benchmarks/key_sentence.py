"""Whether a reader's transformer picks the key sentence better than `align`, and at what cost.

python benchmarks/key_sentence.py train-v1.1.json

It uses the articles that the reader held out, singly and each joined into one document.
"""

import time
from pathlib import Path

import numpy as np
import typer
from torch.nn.functional import normalize

from caesar.data.loading import load
from caesar.reader import checkpoint, summariser
from caesar.reader.document import Document
from caesar.words.lexicon import Lexicon
from caesar.words.vectors import fold


def main(data: Path, reader: str = checkpoint.DEFAULT, passages: int = 12) -> None:
    lexicon = Lexicon.load()
    card, network = checkpoint.load(reader, lexicon)
    assert network.transformer
    Document.passage("Once, so that spaCy is loaded before any timing.", lexicon)
    held = [r for r in load(data).records if r.title in card.data["held_out_articles"]]
    hits: dict[str, list[bool]] = {}
    seconds, tokens = {"align": 0.0, "transformer": 0.0}, 0
    for title in dict.fromkeys(record.title for record in held):
        parts = list(dict.fromkeys(r.passage for r in held if r.title == title))[:passages]
        began = time.process_time()
        article = Document.passage("\n\n\n".join(parts), lexicon)
        seconds["align"] += time.process_time() - began
        (vectors,) = network.transformer.read([[fold(token.word) for token in article.tokens]])
        seconds["transformer"] += time.process_time() - began
        tokens += len(article.tokens)
        firsts = [sentence.start for sentence in article.sentences]
        starts = np.array([article.tokens[first].start for first in firsts])
        for record in (r for r in held if r.title == title and r.passage in parts):
            question = Document.question(record.question, lexicon)
            (asked,) = network.transformer.read([[fold(token.word) for token in question.tokens]])
            plain = summariser.align(article, question, lexicon.vectors)
            cosine = (normalize(vectors) @ normalize(asked).T).clamp(0, 1).numpy()
            in_context = summariser.Alignment(np.maximum.reduceat(cosine, firsts), plain.idf).fit
            at = article.source.index(record.passage)
            inside = (starts >= at) & (starts < at + len(record.passage))
            right = {
                np.searchsorted(starts, at + s, "right") - 1 for s, _ in record.golds[0].places
            }
            ways = {
                "align": plain.scores,
                "in context": in_context,
                "both": plain.scores + in_context,
            }
            for name, scores in ways.items():
                hits.setdefault(f"{name}, in a passage", []).append(
                    (scores * inside).argmax() in right
                )
                hits.setdefault(f"{name}, in an article", []).append(scores.argmax() in right)
    for name, found in hits.items():
        print(f"{name}: {np.mean(found):.1%} of {len(found):,}")
    for name, spent in seconds.items():
        print(f"{name}: {spent / tokens * 100_000:.1f} s for 100,000 tokens")


if __name__ == "__main__":
    typer.run(main)
