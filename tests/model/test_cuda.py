"""Needs torch and a GPU, and neither spaCy nor Streamlit."""

import subprocess
import sys

import pytest
import torch

from caesar.model.network import Batch
from caesar.reader import checkpoint
from caesar.words.lexicon import Lexicon

PASSAGE = "The mill was built by Oda Venn in 1874 . It burned down in 1901 ."
QUESTION = "Who built the mill ?"


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA GPU")
@pytest.mark.parametrize("name", checkpoint.shipped())
def test_cuda_agrees_with_the_cpu(name):
    lexicon = Lexicon.load()
    _, network = checkpoint.load(name, lexicon)

    def run(device):
        def words(text):
            return lexicon.words([lexicon.entries(text.split())], 1, device)

        context = None
        if transformer := network.to(device).transformer:
            texts = [text.lower().split() for text in (PASSAGE, QUESTION)]
            context = tuple(vectors[None] for vectors in transformer.read(texts))
        output = network(Batch(words(PASSAGE), words(QUESTION), context=context))
        found = [output.start, output.end]
        if checker := network.checker:
            found += checker(checker.pair([(QUESTION.lower().split(), PASSAGE.lower().split())]))
        return torch.cat(found, 1).exp().cpu()

    torch.testing.assert_close(run("cuda"), run("cpu"), atol=5e-3, rtol=0)


def test_the_model_and_the_loop_import_without_spacy_or_streamlit():
    code = "import sys; sys.modules.update(spacy=None, streamlit=None); import caesar.training.loop"
    subprocess.run([sys.executable, "-c", code], check=True)
