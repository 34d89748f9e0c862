"""The lower layers of a pretrained BERT, frozen: a vector for each word, in its own text's light.

No text sees another, so a passage's vectors are the same whatever is asked of it.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu
from torch.nn.utils.rnn import pad_sequence

from caesar.model.layers import IMPOSSIBLE

PIECES = 30_522
PIECE_BYTES = 24
POSITIONS = 512
HEAD_SIZE = 32

_PIECES_A_WORD = 10  # the rest of a longer one, such as a hash, would cost time and say nothing
_OVERLAP = 128  # pieces that neighbouring windows of a long text share
_SHARED_ROW = 256  # pieces. Short texts share a row, so that the weights are fetched once for all.
_ROWS_A_BATCH = {"cpu": 1, "mps": 16, "cuda": 64}
_PARTS = re.compile(r"[\u4e00-\u9fff]|[^\W_\u4e00-\u9fff]+|\S")


class Layer(nn.Module):
    def __init__(self, size: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.query_key_value = nn.Linear(size, 3 * size)
        self.gathered = nn.Linear(size, size)
        self.widen = nn.Linear(size, 4 * size)
        self.narrow = nn.Linear(4 * size, size)
        self.norms = nn.ModuleList(nn.LayerNorm(size, eps=1e-12) for _ in range(2))

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        states = self.norms[0](states + self.dropout(self.gathered(self.attend(states, mask))))
        return self.norms[1](states + self.dropout(self.narrow(gelu(self.widen(states)))))

    def attend(self, states: Tensor, mask: Tensor) -> Tensor:
        parts = self.query_key_value(states).unflatten(2, (3, -1, HEAD_SIZE))
        query, key, value = parts.permute(2, 0, 3, 1, 4)  # each (batch, heads, pieces, HEAD_SIZE)
        scores = (query * HEAD_SIZE**-0.5) @ key.mT
        gathered = (scores + IMPOSSIBLE * (~mask[:, None]).to(scores.dtype)).softmax(3) @ value
        return gathered.transpose(1, 2).flatten(2)


class Bert(nn.Module):
    """The parts of a published BERT: its word pieces, with their vectors, and some layers."""

    spellings: Tensor
    codes: Tensor
    scales: Tensor
    positions: Tensor

    def __init__(self, size: int, layers: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.register_buffer("spellings", torch.zeros(PIECES, PIECE_BYTES, dtype=torch.uint8))
        # A piece's vector is its 8-bit codes times its scale, which saves 12 MB on disk.
        self.register_buffer("codes", torch.zeros(PIECES, size, dtype=torch.int8))
        self.register_buffer("scales", torch.ones(PIECES, 1))
        self.register_buffer("positions", torch.zeros(POSITIONS, size))
        self.norm = nn.LayerNorm(size, eps=1e-12)
        self.layers = nn.ModuleList(Layer(size, dropout) for _ in range(layers))

    def pieces(self, word: str) -> list[int]:
        """WordPiece: the longest known beginning, then the longest known continuation, and on."""
        known, found = self.numbers, []
        if word in known and word.isalnum():
            return [known[word]]
        for part in _PARTS.findall(word):
            start, own = 0, []
            while start < len(part):
                for stop in range(min(len(part), start + PIECE_BYTES), start, -1):
                    if (piece := "##" * bool(start) + part[start:stop]) in known:
                        own.append(known[piece])
                        break
                else:
                    own, stop = [known["[UNK]"]], len(part)
                start = stop
            found += own
        return found[:_PIECES_A_WORD] or [known["[UNK]"]]

    @cached_property
    def numbers(self) -> dict[str, int]:
        spellings = self.spellings.cpu().numpy().view(f"S{PIECE_BYTES}")[:, 0].tolist()
        return {spelling.decode(): number for number, spelling in enumerate(spellings)}


class Transformer(Bert):
    mean: Tensor
    spread: Tensor

    def __init__(self, size: int, layers: int) -> None:
        super().__init__(size, layers)
        self.register_buffer("mean", torch.zeros(size))
        self.register_buffer("spread", torch.ones(size))
        self.requires_grad_(False)

    def forward(self, pieces: Tensor) -> Tensor:
        """(batch, pieces) to (batch, pieces, size). A row is texts end to end, and then zeros.

        Each text opens with the same mark.
        """
        text = (pieces == pieces[:, :1]).long().cumsum(1) * (pieces > 0)
        mask = text[:, :, None] == text[:, None, :]  # (batch, pieces, pieces)
        vectors = self.codes[pieces] * self.scales[pieces]
        states = self.norm(vectors + self.positions[mask.tril().sum(2) - 1])
        for layer in self.layers:
            states = layer(states, mask)
        return (states - self.mean) / self.spread

    @torch.no_grad()
    def read(self, texts: Sequence[Sequence[str]]) -> list[Tensor]:
        """For each text of folded words, (words, size): the mean of each word's pieces."""
        split = [[self.pieces(word) for word in words] for words in texts]
        windows = [list(_windows([piece for word in text for piece in word])) for text in split]
        states = iter(self._in_batches([row for text in windows for row, _ in text]))
        vectors = []
        for text, own in zip(split, windows, strict=True):
            pieces = torch.cat([next(states)[kept] for _, kept in own])
            counts = torch.tensor([len(word) for word in text], device=pieces.device)
            summed = pieces.new_zeros(len(text), pieces.shape[1])
            vectors.append(summed.index_add(0, torch.repeat_interleave(counts), pieces))
            vectors[-1] /= counts[:, None]
        return vectors

    def _in_batches(self, texts: Sequence[list[int]]) -> list[Tensor]:
        """The states of each text's own pieces. Rows of like length go together."""
        first, last, device = self.numbers["[CLS]"], self.numbers["[SEP]"], self.codes.device
        rows: list[list[int]] = []
        places = {}
        for index, text in sorted(enumerate(texts), key=lambda each: -len(each[1])):
            if not rows or len(rows[-1]) + len(text) + 2 > _SHARED_ROW:
                rows.append([])
            start = len(rows[-1]) + 1
            places[index] = len(rows) - 1, slice(start, start + len(text))
            rows[-1] += [first, *text, last]
        states, step = [], _ROWS_A_BATCH[device.type]
        for start in range(0, len(rows), step):
            batch = [torch.tensor(row, device=device) for row in rows[start : start + step]]
            states += self(pad_sequence(batch, True)).unbind()
        return [states[row][own] for row, own in map(places.__getitem__, range(len(texts)))]


def _windows(pieces: list[int]) -> Iterator[tuple[list[int], slice]]:
    """Overlapping windows that fit, each with the part of it that no other window sees better."""
    room = POSITIONS - 2
    starts = range(0, max(len(pieces) - _OVERLAP, 1), room - _OVERLAP)
    for start in starts:
        first = _OVERLAP // 2 if start else 0
        stop = room - _OVERLAP // 2 if start < starts[-1] else room
        yield pieces[start : start + room], slice(first, stop)
