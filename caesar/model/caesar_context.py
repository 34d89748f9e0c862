"""`caesar-plus` with a frozen transformer's word vectors, and a way to say "no answer".

The transformer reads the passage and the question apart. They meet only where they do in
`caesar-plus`: in the word matches and the coattention.
"""

from dataclasses import replace

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, normalize

from caesar.model.caesar_plus import CaesarPlus
from caesar.model.checker import Checker
from caesar.model.layers import SequenceDropout
from caesar.model.matching import match
from caesar.model.network import Batch, Config, Gold, Output, Words
from caesar.model.no_answer import NoAnswer
from caesar.model.transformer import Transformer

GAIN = 0.25
"""The new inputs are many and of unit size, so they are scaled down to learn at a like pace."""


class CaesarContext(CaesarPlus):
    """CAESAR plus, with each word read in context by a small transformer. It can abstain."""

    title = "CAESAR context"
    abstains = True

    def __init__(self, config: Config) -> None:
        super().__init__(config)
        size = 2 * config.hidden
        self.transformer = Transformer(config.context_size, config.context_layers)
        self.context_dropout = SequenceDropout(config.dropout / 2)
        self.context_weight = nn.Parameter(torch.tensor(3.0))
        self.into_vectors = nn.Linear(config.context_size + 1, config.vector_size, bias=False)
        self.into_encoding = nn.Linear(config.context_size + 1, size, bias=False)
        self.no_answer = NoAnswer(size)
        if config.check_layers:  # it runs after `forward`, on the sentences that were pointed at
            self.checker = Checker(config.context_size, config.check_layers, config.check_dropout)
        # At zero the new inputs change nothing, so training can start from `caesar-plus`.
        nn.init.zeros_(self.into_vectors.weight)
        nn.init.zeros_(self.into_encoding.weight)

    def forward(self, batch: Batch) -> Output:
        assert batch.context is not None
        words, asked = batch.context  # (batch, m, context_size), (batch, n, context_size)
        matches = match(batch)
        cosine = (normalize(words, dim=2) @ normalize(asked, dim=2).mT).float()  # (batch, m, n)
        closeness = cosine.clamp(min=0)  # so that padding, at 0, is never the closest

        passage = self.encode_with(batch.passage, matches.passage, words, closeness.amax(2))
        question = self.encode_with(batch.question, matches.question, asked, closeness.amax(1))
        output = self.answer(batch, matches, passage, question, self.context_weight * cosine)

        likeness = torch.stack([matches.same_stem, matches.cosine.clamp(min=0), closeness], 3)
        trace = {"passage_context": words, "question_context": asked, "context_cosine": cosine}
        answerable = self.no_answer(batch, output, likeness)
        return replace(output, answerable=answerable, trace=output.trace | trace)

    def encode_with(
        self, words: Words, features: Tensor, context: Tensor, closest: Tensor
    ) -> Tensor:
        """The context is added to the BiLSTM's word vectors, and again to what comes out."""
        context = torch.cat([GAIN * self.context_dropout(context), 4 * closest[:, :, None]], 2)
        vectors = self.dropout(words.vectors) + self.into_vectors(context)
        return self.dropout(self.encode(vectors, words, features) + self.into_encoding(context))

    def loss(self, output: Output, gold: Gold) -> Tensor:
        """A row with no gold place has no answer, and so no span to learn."""
        assert output.answerable is not None
        held = gold.mask.any(1)
        verdict = binary_cross_entropy_with_logits(
            output.answerable, held.float(), reduction="none"
        )
        return torch.where(held, super().loss(output, gold), 0.0) + 2 * verdict
