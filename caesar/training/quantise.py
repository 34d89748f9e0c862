"""Building a vector table from a spaCy model or a GloVe text file."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from caesar.errors import InputError
from caesar.text import tokens as text
from caesar.words.vectors import Vectors, fold

SLICE_WIDTH = 5
ENTRIES = 256
_SAMPLE = 50_000
_ROUNDS = 15

Entry = tuple[str, NDArray[np.float32]]


def build(source: str, most_words: int) -> Vectors:
    """Quantise the first `most_words` words of `source`. Of "Paris" and "paris" the first stays."""
    entries = _glove(Path(source)) if Path(source).is_file() else text.spacy_vectors(source)
    table = _first_of_each(entries, most_words)
    if not table:
        raise InputError(
            f"{source} holds no word vectors. Give a spaCy model or a GloVe text file."
        )
    published = torch.from_numpy(np.stack(list(table.values())))
    if published.shape[1] % SLICE_WIDTH:
        raise InputError(
            f"The vectors in {source} have {published.shape[1]} dimensions. "
            f"Use a multiple of {SLICE_WIDTH}, such as 300."
        )
    mean = published.mean(0)
    lengths = (published - mean).norm(dim=1)
    directions = (published - mean) / lengths[:, None].clamp(min=1e-6)
    generator = torch.Generator().manual_seed(0)
    slices = [_quantise(part.contiguous(), generator) for part in directions.split(SLICE_WIDTH, 1)]
    return Vectors(
        words=list(table),
        codes=torch.stack([codes for codes, _ in slices], 1).byte().numpy(),
        codebooks=torch.stack([codebook for _, codebook in slices]).numpy(),
        lengths=lengths.half().numpy(),
        mean=mean.numpy(),
    )


def _first_of_each(entries: Iterable[Entry], most: int) -> dict[str, NDArray[np.float32]]:
    table: dict[str, NDArray[np.float32]] = {}
    for word, vector in entries:
        key = fold(word)
        # A token never holds white space. "café" must not take the place of a later "cafe".
        if key.split() == [key] and key == word.lower():
            table.setdefault(key, vector)
        if len(table) == most:
            break
    return table


def _glove(path: Path) -> Iterator[Entry]:
    size = 0
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        for number, line in enumerate(lines, 1):
            if len(line.split()) <= (0 if size else 2):  # blank, or word2vec's line of counts
                continue
            size = size or len(line.split()) - 1
            word, *values = line.rstrip().rsplit(maxsplit=size)  # some words hold spaces
            try:
                yield word, np.array(values, dtype=np.float32).reshape(size)
            except ValueError as error:
                raise InputError(
                    f"Line {number} of {path} is not a word and {size} numbers. "
                    "Give a GloVe text file, unzipped."
                ) from error


def _quantise(points: Tensor, generator: torch.Generator) -> tuple[Tensor, Tensor]:
    """k-means on a sample; then each point's nearest centre, and the centres."""
    sample = points[torch.randperm(len(points), generator=generator)[:_SAMPLE]]
    centres = sample[torch.arange(ENTRIES) % len(sample)]
    for _ in range(_ROUNDS):
        members = _nearest(sample, centres)[:, None].expand_as(sample)
        centres = centres.scatter_reduce(0, members, sample, "mean", include_self=False)
    return _nearest(points, centres), centres


def _nearest(points: Tensor, centres: Tensor) -> Tensor:
    offsets = centres.square().sum(1) / 2
    scores = (torch.addmm(-offsets, block, centres.T).numpy() for block in points.split(512))
    return torch.from_numpy(np.concatenate([block.argmax(1) for block in scores]))
