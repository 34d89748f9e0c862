"""CAESAR's four stages with better inputs and a deeper fusion. l is twice the hidden size."""

import torch
from torch import Tensor, nn

from caesar.model.coattention import coattend
from caesar.model.layers import AttentionPool, BiLSTM, SelfAttention, SequenceDropout
from caesar.model.matching import FEATURES, Matches, match
from caesar.model.network import SUFFIXES, Batch, Config, Network, Output, Words
from caesar.model.pointer import Pointer

SUFFIX_SIZE = 15


class CaesarPlus(Network):
    """The paper's four stages, with word-match evidence, a two-way encoder and self-attention."""

    title = "CAESAR plus"

    def __init__(self, config: Config) -> None:
        super().__init__(config)
        hidden, size = config.hidden, 2 * config.hidden
        self.dropout = SequenceDropout(config.dropout)
        self.suffixes = nn.Embedding(SUFFIXES, SUFFIX_SIZE)
        self.encoder = BiLSTM(config.vector_size + SUFFIX_SIZE + FEATURES, hidden)
        self.question_layer = nn.Linear(size, size)
        self.word_weights = nn.Parameter(torch.tensor([4.0, 2.0]))  # for cosine and stem match
        self.question_reader = BiLSTM(size, hidden)
        self.question_pool = AttentionPool(size)
        self.from_context = nn.Linear(5 * size, size)
        self.from_features = nn.Linear(FEATURES, size, bias=False)
        self.from_question = nn.Linear(size, size, bias=False)
        self.norms = nn.ModuleList(nn.LayerNorm(size) for _ in range(3))
        self.first_fusion = BiLSTM(size, hidden)
        self.self_attention = SelfAttention(size) if config.self_attention else None
        self.second_fusion = BiLSTM(size, hidden)
        self.pointer = Pointer(size, size)
        nn.init.normal_(self.suffixes.weight, std=0.1)
        nn.init.eye_(self.question_layer.weight)

    def forward(self, batch: Batch) -> Output:
        matches = match(batch)
        passage, question = (
            self.dropout(self.encode(self.dropout(words.vectors), words, features))
            for words, features in [
                (batch.passage, matches.passage),
                (batch.question, matches.question),
            ]
        )
        return self.answer(batch, matches, passage, question)

    def encode(self, vectors: Tensor, words: Words, features: Tensor) -> Tensor:
        inputs = [vectors, self.suffixes(words.suffix), features * self.config.match_features]
        encoding: Tensor = self.encoder(torch.cat(inputs, 2), words.mask)
        return encoding

    def answer(
        self,
        batch: Batch,
        matches: Matches,
        passage: Tensor,  # D   (batch, m, l)
        encoded: Tensor,  # Q   (batch, n, l)
        more_affinity: Tensor | float = 0.0,
    ) -> Output:
        mask, question_mask = batch.passage.mask, batch.question.mask
        features = matches.passage * self.config.match_features
        question = torch.tanh(self.question_layer(encoded))  # Q'  (batch, n, l)
        gist = self.question_pool(self.question_reader(encoded, question_mask), question_mask)

        affinity = passage @ question.mT + more_affinity  # L   (batch, m, n)
        if self.config.word_affinity:
            for_cosine, for_stem = self.word_weights
            affinity = affinity + for_cosine * matches.cosine + for_stem * matches.same_stem
        coattention = coattend(affinity, passage, question, batch)

        fused = self.fuse(passage, coattention.context, features, gist, mask)  # U   (batch, m, l)
        pointing = self.pointer(self.dropout(fused), mask, gist)
        trace = {
            "passage_vectors": batch.passage.vectors,
            "question_vectors": batch.question.vectors,
            "passage_features": features,
            "question_features": matches.question * self.config.match_features,
            "passage_encoding": passage,
            "question_encoding": question,
            "question_summaries": coattention.summaries,
            "coattention_context": coattention.context,
            "fused": fused,
            **pointing.trace,
        }
        return Output(pointing.start, pointing.end, coattention.attention, trace=trace)

    def fuse(
        self, passage: Tensor, context: Tensor, features: Tensor, gist: Tensor, mask: Tensor
    ) -> Tensor:
        asked, echoed = context.chunk(2, 2)  # A^D Q' and A^D C^Q
        joined = torch.cat([passage, context, passage * asked, passage * echoed], 2)
        mixed = self.from_context(joined) + self.from_features(features)
        mixed = torch.relu(mixed + self.from_question(gist)[:, None])
        fused: Tensor = self.first_fusion(self.dropout(self.norms[0](mixed)), mask)
        if self.self_attention:
            fused = fused + self.self_attention(self.dropout(self.norms[1](fused)), mask)
        fused = fused + self.second_fusion(self.dropout(self.norms[2](fused)), mask)
        return fused
