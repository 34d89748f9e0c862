"""Filling a network's transformer from a published BERT, and running it over a training set."""

import copy
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn

from caesar.errors import InputError
from caesar.model.transformer import HEAD_SIZE, PIECE_BYTES, Transformer

_FILES = ("config.json", "vocab.txt", "model.safetensors")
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
    try:
        config, vocabulary, weights = (_fetch(source, name) for name in _FILES)
        shape = json.loads(config.read_bytes())
        if shape["hidden_size"] != HEAD_SIZE * shape["num_attention_heads"]:
            raise ValueError(f"its attention heads are not {HEAD_SIZE} wide")
        published = safetensors.torch.load_file(weights)
        _copy(transformer, published, vocabulary.read_bytes().splitlines())
    except (ImportError, OSError, KeyError, ValueError, RuntimeError) as error:
        raise InputError(
            f"The transformer {source} could not be loaded ({str(error).splitlines()[0]}). It "
            "takes huggingface-hub and a network, or --set transformer=FOLDER with an uncased BERT "
            "of context_size and at least context_layers."
        ) from error
    vectors = torch.cat(transformer.half().float().read(sample))
    transformer.mean.copy_(vectors.mean(0).half())
    transformer.spread.copy_(vectors.std(0).half())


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
        codes, scales = _codes(linear.weight)
        self.codes, self.scales, self.bias = codes.T.contiguous(), scales.T, linear.bias

    def forward(self, inputs: Tensor) -> Tensor:
        codes, scales = _codes(inputs.flatten(0, 1))
        product = torch._int_mm(codes, self.codes).float().mul_(scales)
        outputs = torch.addcmul(self.bias, product, self.scales, out=product)
        return outputs.unflatten(0, inputs.shape[:2])


def _codes(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Each row as 8-bit codes and a scale of its own."""
    scales = torch.maximum(rows.amax(1, True), -rows.amin(1, True)).clamp(min=1e-4) / 127
    return (rows * (1 / scales)).round_().to(torch.int8), scales


def _fetch(source: str, name: str) -> Path:
    if Path(source).is_dir():
        return Path(source, name)
    from huggingface_hub import hf_hub_download

    return Path(hf_hub_download(source, name))


def _copy(transformer: Transformer, published: dict[str, Tensor], pieces: list[bytes]) -> None:
    theirs = {name.removeprefix("bert."): value.float() for name, value in published.items()}
    ours = transformer.state_dict()
    spellings = np.array(pieces, f"S{PIECE_BYTES}").view(np.uint8).reshape(len(pieces), -1)
    codes, scales = _codes(theirs["embeddings.word_embeddings.weight"])
    for name, rows in {
        "spellings": torch.from_numpy(spellings),
        "codes": codes,
        "scales": scales,
    }.items():
        ours[name][: len(rows)] = rows
    first_text = theirs["embeddings.token_type_embeddings.weight"][0]
    ours["positions"] = theirs["embeddings.position_embeddings.weight"] + first_text
    for kind in ("weight", "bias"):
        ours[f"norm.{kind}"] = theirs[f"embeddings.LayerNorm.{kind}"]
        for layer in range(len(transformer.layers)):
            for name, parts in _PARTS.items():
                joined = [theirs[f"encoder.layer.{layer}.{part}.{kind}"] for part in parts]
                ours[f"layers.{layer}.{name}.{kind}"] = torch.cat(joined)
    transformer.load_state_dict(ours)
