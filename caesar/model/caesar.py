"""CAESAR as the paper (arXiv 1803.01335) describes it. l is the hidden size."""

import torch
from torch import Tensor, nn

from caesar.model.coattention import coattend
from caesar.model.layers import BiLSTM, SequenceDropout
from caesar.model.network import Batch, Config, Network, Output, Words
from caesar.model.pointer import Pointer


class Caesar(Network):
    """The paper's model: a shared LSTM, coattention, a fusing BiLSTM and a pointer network."""

    title = "CAESAR"

    def __init__(self, config: Config) -> None:
        super().__init__(config)
        hidden = config.hidden
        self.dropout = SequenceDropout(config.dropout)
        self.encoder = nn.LSTM(config.vector_size, hidden, batch_first=True)
        self.question_layer = nn.Linear(hidden, hidden)
        self.fusion = BiLSTM(3 * hidden, hidden)
        self.pointer = Pointer(2 * hidden, hidden)
        self.begin_as_word_similarity()
        if config.tuned_words:
            changes = torch.zeros(config.tuned_words + 1, config.vector_size)
            self.tuning = nn.Embedding.from_pretrained(changes, freeze=False, padding_idx=0)

    def forward(self, batch: Batch) -> Output:
        mask = batch.passage.mask
        # fmt: off
        passage = self.encode(batch.passage)                                     # D   (batch, m, l)
        question = torch.tanh(self.question_layer(self.encode(batch.question)))  # Q'  (batch, n, l)
        affinity = passage @ question.mT                                         # L   (batch, m, n)
        coattention = coattend(affinity, passage, question, batch)
        joined = torch.cat([passage, coattention.context], 2)                    # [D ; C^D]
        fused = self.fusion(self.dropout(joined), mask)                          # U  (batch, m, 2l)
        pointing = self.pointer(self.dropout(fused), mask, torch.zeros_like(passage[:, 0]))
        # fmt: on
        trace = {
            "passage_vectors": batch.passage.vectors,
            "question_vectors": batch.question.vectors,
            "passage_encoding": passage,
            "question_encoding": question,
            "question_summaries": coattention.summaries,
            "coattention_context": coattention.context,
            "fused": fused,
            **pointing.trace,
        }
        return Output(pointing.start, pointing.end, coattention.attention, trace=trace)

    def encode(self, words: Words) -> Tensor:
        vectors = words.vectors
        if self.config.tuned_words:
            vectors = vectors + self.tuning(words.rank * (words.rank <= self.config.tuned_words))
        encoding: Tensor = self.encoder(self.dropout(vectors))[0]
        return encoding

    @torch.no_grad()
    def begin_as_word_similarity(self) -> None:
        """Start with an affinity that is high for like words. With torch's defaults it stalls.

        Strong input weights and a forgetful LSTM make each encoding mostly its own word, and the
        question layer passes that through.
        """
        hidden = self.config.hidden
        nn.init.xavier_uniform_(self.encoder.get_parameter("weight_ih_l0"), gain=3)
        self.encoder.get_parameter("bias_ih_l0")[hidden : 2 * hidden] = -1  # the forget gate
        self.question_layer.weight.copy_(3 * torch.eye(hidden))
        self.question_layer.bias.zero_()

    @torch.no_grad()
    def begin_as_noise(self) -> None:
        """Bury that head start in noise, so that a class can watch the matching being learned.

        With none of it left, matching had not begun after 1,800 steps.
        """
        self.question_layer.reset_parameters()
        self.question_layer.weight.mul_(2).add_(torch.eye(self.config.hidden))
