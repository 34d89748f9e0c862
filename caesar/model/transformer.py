"""The lower layers of a pretrained BERT, frozen: a vector for each word, in its own text's light.

It reads one text at a time, so a passage's vectors are the same whatever is asked of it.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, scaled_dot_product_attention
from torch.nn.utils.rnn import pad_sequence

PIECES = 30_522
PIECE_BYTES = 24
POSITIONS = 512
HEAD_SIZE = 32

_OVERLAP = 128  # pieces that neighbouring windows of a long text share
_PIECES_A_BATCH = {"cpu": 512, "mps": 8_000, "cuda": 32_000}
_PARTS = re.compile(r"[\u4e00-\u9fff]|[^\W_\u4e00-\u9fff]+|\S")


class Layer(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.query_key_value = nn.Linear(size, 3 * size)
        self.gathered = nn.Linear(size, size)
        self.widen = nn.Linear(size, 4 * size)
        self.narrow = nn.Linear(4 * size, size)
        self.norms = nn.ModuleList(nn.LayerNorm(size, eps=1e-12) for _ in range(2))

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        states = self.norms[0](states + self.gathered(self.attend(states, mask)))
        return self.norms[1](states + self.narrow(gelu(self.widen(states))))

    def attend(self, states: Tensor, mask: Tensor) -> Tensor:
        parts = self.query_key_value(states).unflatten(2, (3, -1, HEAD_SIZE))
        query, key, value = parts.permute(2, 0, 3, 1, 4)  # each (batch, heads, pieces, HEAD_SIZE)
        gathered = scaled_dot_product_attention(query, key, value, mask[:, None, None, :])
        return gathered.transpose(1, 2).flatten(2)


class Transformer(nn.Module):
    spellings: Tensor
    codes: Tensor
    scales: Tensor
    positions: Tensor
    mean: Tensor
    spread: Tensor

    def __init__(self, size: int, layers: int) -> None:
        super().__init__()
        self.register_buffer("spellings", torch.zeros(PIECES, PIECE_BYTES, dtype=torch.uint8))
        # A piece's vector is its 8-bit codes times its scale, which saves 12 MB on disk.
        self.register_buffer("codes", torch.zeros(PIECES, size, dtype=torch.int8))
        self.register_buffer("scales", torch.ones(PIECES, 1))
        self.register_buffer("positions", torch.zeros(POSITIONS, size))
        self.register_buffer("mean", torch.zeros(size))
        self.register_buffer("spread", torch.ones(size))
        self.norm = nn.LayerNorm(size, eps=1e-12)
        self.layers = nn.ModuleList(Layer(size) for _ in range(layers))
        self.requires_grad_(False)

    def forward(self, pieces: Tensor) -> Tensor:
        """(batch, pieces), padded with 0, to (batch, pieces, size)."""
        vectors = self.codes[pieces] * self.scales[pieces]
        states = self.norm(vectors + self.positions[: pieces.shape[1]])
        for layer in self.layers:
            states = layer(states, pieces > 0)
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

    def pieces(self, word: str) -> list[int]:
        """WordPiece: the longest known beginning, then the longest known continuation, and on."""
        known, found = self._numbers, []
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
        return found or [known["[UNK]"]]

    @cached_property
    def _numbers(self) -> dict[str, int]:
        spellings = self.spellings.cpu().numpy().view(f"S{PIECE_BYTES}")[:, 0].tolist()
        return {spelling.decode(): number for number, spelling in enumerate(spellings)}

    def _in_batches(self, rows: Sequence[list[int]]) -> list[Tensor]:
        """The states of each row's own pieces. Rows of like length go together."""
        first, last, device = self._numbers["[CLS]"], self._numbers["[SEP]"], self.codes.device
        waiting = sorted(range(len(rows)), key=lambda index: -len(rows[index]))
        states: dict[int, Tensor] = {}
        while len(states) < len(rows):
            room = _PIECES_A_BATCH[device.type] // (len(rows[waiting[len(states)]]) + 2)
            group = waiting[len(states) : len(states) + max(room, 1)]
            framed = [torch.tensor([first, *rows[index], last], device=device) for index in group]
            for index, row in zip(group, self(pad_sequence(framed, True)), strict=True):
                states[index] = row[1 : len(rows[index]) + 1]
        return [states[index] for index in range(len(rows))]


def _windows(pieces: list[int]) -> Iterator[tuple[list[int], slice]]:
    """Overlapping windows that fit, each with the part of it that no other window sees better."""
    room = POSITIONS - 2
    starts = range(0, max(len(pieces) - _OVERLAP, 1), room - _OVERLAP)
    for start in starts:
        first = _OVERLAP // 2 if start else 0
        stop = room - _OVERLAP // 2 if start < starts[-1] else room
        yield pieces[start : start + room], slice(first, stop)
