"""A word's vector from its spelling, which exists even for a word that has no other."""

import torch
from torch import Tensor, nn

from caesar.model.network import CHARACTERS, WORD_LENGTH
from caesar.model.parts import at

CHARACTER_SIZE = 16


class CharacterCNN(nn.Module):
    """Slides filters along the letters, and keeps each filter's strongest response."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(CHARACTERS, CHARACTER_SIZE, padding_idx=0)
        self.filters = nn.Linear(5 * CHARACTER_SIZE, size)

    def forward(self, characters: Tensor) -> Tensor:
        spellings, index = distinct(characters)
        windows = self.embedding(spellings.unfold(1, 5, 1)).flatten(2)  # (words, places, 5 letters)
        return nn.functional.embedding(index, torch.tanh(self.filters(windows).amax(1)))


class CharacterLSTM(nn.Module):
    """Reads the letters in order, and keeps its state at the last."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(CHARACTERS, CHARACTER_SIZE, padding_idx=0)
        self.lstm = nn.LSTM(CHARACTER_SIZE, size, batch_first=True)

    def forward(self, characters: Tensor) -> Tensor:
        spellings, index = distinct(characters)
        states, _ = self.lstm(self.embedding(spellings))
        last = ((spellings > 0).sum(1) - 1).clamp(min=0)
        return nn.functional.embedding(index, at(states, last))


def distinct(characters: Tensor) -> tuple[Tensor, Tensor]:
    """The different spellings in (batch, tokens, WORD_LENGTH), and which one each token has.

    `unique(dim=0)` gives the same, many times slower. Half a word fits in one whole number.
    """
    half = WORD_LENGTH // 2
    places = CHARACTERS ** torch.arange(half, device=characters.device)
    head, tail = (characters.unflatten(2, (2, half)) * places).sum(3).unbind(2)
    heads = head.cpu().unique(return_inverse=True)[1]  # on MPS, unique keeps only 32 bits
    keys, index = (heads * CHARACTERS**half + tail.cpu()).unique(return_inverse=True)
    index = index.to(characters.device)
    return characters.new_zeros(len(keys), WORD_LENGTH).index_put((index,), characters), index
