"""Filling a network's transformers from published BERTs, and running one over a training set."""

import copy
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn

from caesar.errors import InputError
from caesar.model.checker import VERDICTS, Checker
from caesar.model.transformer import HEAD_SIZE, PIECE_BYTES, Bert, Transformer
from caesar.reader.checkpoint import in_bytes

_FILES = ("config.json", "vocab.txt", "model.safetensors")
_SIDES = "embeddings.token_type_embeddings.weight"
_PARTS = {
    "query_key_value": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "gathered": ("attention.output.dense",),
    "norms.0": ("attention.output.LayerNorm",),
    "widen": ("intermediate.dense",),
    "narrow": ("output.dense",),
    "norms.1": ("output.LayerNorm",),
}


def fill(transformer: Transformer, source: str, sample: Sequence[Sequence[str]]) -> None:
    """From a hub name or a folder, rounded as it will be stored, and standardised on `sample`."""
    with _published(source, "transformer") as (theirs, pieces):
        _copy(transformer, theirs, pieces)
        transformer.positions += theirs[_SIDES][0]
    vectors = torch.cat(transformer.half().float().read(sample))
    transformer.mean.copy_(vectors.mean(0).half())
    transformer.spread.copy_(vectors.std(0).half())


@torch.no_grad()
def fill_checker(checker: Checker, source: str) -> None:
    """If the BERT scores how relevant a passage is, that score starts off the verdict."""
    with _published(source, "checker") as (theirs, pieces):
        _copy(checker, theirs, pieces)
        checker.sides.weight.copy_(theirs[_SIDES][[0, 0, 1]])
        checker.verdicts.weight.zero_()
        if "classifier.weight" in theirs:
            checker.gist.weight.copy_(theirs["pooler.dense.weight"])
            checker.gist.bias.copy_(theirs["pooler.dense.bias"])
            relevance = theirs["classifier.weight"][0]
            checker.verdicts.weight[VERDICTS.index("none"), : len(relevance)] = -0.2 * relevance


@contextmanager
def _published(source: str, setting: str) -> Iterator[tuple[dict[str, Tensor], list[bytes]]]:
    """A BERT's weights and word pieces. A fault in using them is the user's to mend too."""
    try:
        config, vocabulary, weights = (_fetch(source, name) for name in _FILES)
        shape = json.loads(config.read_bytes())
        if shape["hidden_size"] != HEAD_SIZE * shape["num_attention_heads"]:
            raise ValueError(f"its attention heads are not {HEAD_SIZE} wide")
        published = safetensors.torch.load_file(weights).items()
        theirs = {name.removeprefix("bert."): value.float() for name, value in published}
        yield theirs, vocabulary.read_bytes().splitlines()
    except (ImportError, OSError, KeyError, ValueError, RuntimeError) as error:
        raise InputError(
            f"The {setting} {source} could not be loaded ({str(error).splitlines()[0]}). It "
            f"takes huggingface-hub and a network, or --set {setting}=FOLDER with an uncased BERT "
            "that is context_size wide and has enough layers."
        ) from error


def in_eight_bits(transformer: Transformer) -> Transformer:
    """A copy that is twice as quick on a CPU with VNNI, and near enough to train on."""
    quick = copy.deepcopy(transformer)
    for name, part in list(quick.named_modules()):
        if isinstance(part, nn.Linear):
            quick.set_submodule(name, _EightBitLinear(part))
    return quick


class _EightBitLinear(nn.Module):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        codes, scales = in_bytes(linear.weight)
        self.codes, self.scales, self.bias = codes.T.contiguous(), scales.T, linear.bias

    def forward(self, inputs: Tensor) -> Tensor:
        codes, scales = in_bytes(inputs.flatten(0, 1))
        product = torch._int_mm(codes, self.codes).float().mul_(scales)
        outputs = torch.addcmul(self.bias, product, self.scales, out=product)
        return outputs.unflatten(0, inputs.shape[:2])


def _fetch(source: str, name: str) -> Path:
    if Path(source).is_dir():
        return Path(source, name)
    from huggingface_hub import hf_hub_download

    return Path(hf_hub_download(source, name))


def _copy(transformer: Bert, theirs: dict[str, Tensor], pieces: list[bytes]) -> None:
    ours = transformer.state_dict()
    spellings = np.array(pieces, f"S{PIECE_BYTES}").view(np.uint8).reshape(len(pieces), -1)
    codes, scales = in_bytes(theirs["embeddings.word_embeddings.weight"])
    for name, rows in {
        "spellings": torch.from_numpy(spellings),
        "codes": codes,
        "scales": scales,
    }.items():
        ours[name][: len(rows)] = rows
    ours["positions"] = theirs["embeddings.position_embeddings.weight"]
    for kind in ("weight", "bias"):
        ours[f"norm.{kind}"] = theirs[f"embeddings.LayerNorm.{kind}"]
        for layer in range(len(transformer.layers)):
            for name, parts in _PARTS.items():
                joined = [theirs[f"encoder.layer.{layer}.{part}.{kind}"] for part in parts]
                ours[f"layers.{layer}.{name}.{kind}"] = torch.cat(joined)
    transformer.load_state_dict(ours)
