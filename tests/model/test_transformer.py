import pytest
import torch
import transformers

from caesar.model.transformer import Transformer
from caesar.training import pretrained

WORDS = [
    "oda",
    "venn",
    "built",
    "the",
    "mill",
    "n't",
    "unbelievable",
    "3,500.25",
    "\u6c34\u8eca",
    "\U0001f642",
]


@pytest.fixture(scope="module")
def ours(tiny_bert):
    transformer = Transformer(32, 2)
    pretrained.fill(transformer, str(tiny_bert), [WORDS])
    return transformer


def test_it_gives_what_the_published_model_gives_under_each_word(ours, tiny_bert):
    cut = transformers.BertTokenizer.from_pretrained(tiny_bert)(
        WORDS, is_split_into_words=True, return_tensors="pt"
    )
    assert [piece for word in WORDS for piece in ours.pieces(word)] == cut.input_ids[
        0, 1:-1
    ].tolist()
    theirs = transformers.AutoModel.from_pretrained(tiny_bert)(**cut, output_hidden_states=True)
    states = theirs.hidden_states[2][0]
    under = [[at for at, own in enumerate(cut.word_ids()) if own == i] for i in range(len(WORDS))]
    expected = torch.stack([states[places].mean(0) for places in under])
    (found,) = ours.read([WORDS])
    torch.testing.assert_close(found * ours.spread + ours.mean, expected, atol=0.03, rtol=0)


def test_a_text_is_read_the_same_alone_and_in_company(ours):
    texts = [WORDS[:2], WORDS, WORDS[3:]]
    for text, together in zip(texts, ours.read(texts), strict=True):
        torch.testing.assert_close(together, ours.read([text])[0], atol=1e-4, rtol=0)


@pytest.mark.parametrize("length", [510, 511, 892, 893, 1_500])
def test_a_text_longer_than_its_positions_is_read_in_windows_with_nothing_cut(ours, length):
    def read(place):
        return ours.read([["mill" if at == place else "the" for at in range(length)]])[0]

    plain = read(None)
    assert plain.shape == (length, 32)
    for place in (0, 445, 446, length - 1):
        assert (read(place) - plain).norm(dim=1).argmax() == place


def test_eight_bits_are_near_enough(ours):
    (exact,), (quick,) = (each.read([WORDS]) for each in (ours, pretrained.in_eight_bits(ours)))
    assert 0 < (exact - quick).std() < 0.1
