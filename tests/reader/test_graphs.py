import os
import subprocess
import sys
from dataclasses import replace

import pytest
import torch
from torch.testing import assert_close

from caesar import model
from caesar.model.network import Batch
from caesar.reader import checkpoint
from caesar.reader.backends import export, graphs

WORDS = ["Oda", "Venn", "built", "the", "mill", "in", "1874", ",", "and", "xqzzy", "?"] * 50
SIZES = [[(11, 5)], [(1, 1)], [(40, 7), (3, 12), (25, 1)], [(500, 60)]]


def batch_of(sizes, lexicon, network):
    passages, questions = [WORDS[:m] for m, _ in sizes], [WORDS[2 : 2 + n] for _, n in sizes]
    words, context = [], []
    for texts in (passages, questions):
        words.append(lexicon.words([lexicon.entries(t) for t in texts], 1, torch.device("cpu")))
        if network.transformer:
            vectors = network.transformer.read([[word.lower() for word in t] for t in texts])
            context.append(torch.nn.utils.rnn.pad_sequence(vectors, batch_first=True))
    return Batch(*words, context=tuple(context) or None)


def results(network, sizes, lexicon):
    return graphs.read_batch(network, graphs.inputs(batch_of(sizes, lexicon, network)))


@pytest.mark.parametrize("name", export.READERS)
@torch.inference_mode()
def test_a_graph_gives_what_the_code_does_at_any_size(name, lexicon, monkeypatch):
    """If this fails after a change to a network, run `make graphs`."""
    plain, quick = (checkpoint.load(name, lexicon)[1] for _ in range(2))
    expected = [results(plain, sizes, lexicon) for sizes in SIZES]
    graphs.speed_up(quick)
    results(quick, SIZES[0], lexicon)
    monkeypatch.setattr(torch.nn.Linear, "forward", None)  # so that torch cannot stand in
    for sizes, wanted in zip(SIZES, expected, strict=True):
        assert_close(results(quick, sizes, lexicon), wanted, rtol=1e-4, atol=5e-4)


@torch.inference_mode()
def test_the_checks_graph_gives_what_its_code_does_at_any_size(lexicon, monkeypatch):
    plain, quick = (checkpoint.load("caesar-context", lexicon)[1] for _ in range(2))
    words = [word.lower() for word in WORDS]
    pairs = [plain.checker.pair([(words[2 : 2 + n], words[:m]) for m, n in s]) for s in SIZES]
    expected = [[part.exp() for part in plain.checker(pair)] for pair in pairs]
    graphs.speed_up(quick)
    quick.checker(pairs[0])
    monkeypatch.setattr(torch.nn.Linear, "forward", None)
    found = [[part.exp() for part in quick.checker(pair)] for pair in pairs]
    assert_close(found, expected, rtol=0, atol=1e-4)


@pytest.mark.parametrize(
    "change", [{}, {"hidden": 16}, {"hidden": 160}, {"word_affinity": False}, "code"], ids=str
)
@torch.inference_mode()
def test_other_weights_sizes_or_code_give_their_own_result(change, lexicon):
    torch.manual_seed(0)
    config = checkpoint.card("caesar-plus").config
    network = model.build(config if change == "code" else replace(config, **change)).eval()
    if change == "code":
        network.question_layer.register_forward_hook(lambda layer, given, output: -output)
    expected = [results(network, sizes, lexicon) for sizes in SIZES[:3]]
    graphs.speed_up(network)
    assert_close([results(network, s, lexicon) for s in SIZES[:3]], expected, rtol=0, atol=1e-4)


@torch.inference_mode()
def test_a_graph_that_cannot_be_loaded_is_reported_once(lexicon, monkeypatch, tmp_path, caplog):
    network = checkpoint.load("caesar-plus", lexicon)[1]
    (tmp_path / f"{network.config.architecture}.onnx").write_bytes(b"cut")
    monkeypatch.setattr(graphs, "SHIPPED", tmp_path)
    graphs.speed_up(network)
    for sizes in SIZES[:2]:
        results(network, sizes, lexicon)
    assert caplog.text.count("runs in torch, which is slower") == 1


def test_a_session_flushes_subnormals_in_its_own_threads(lexicon):
    network = checkpoint.load("caesar-plus", lexicon)[1]
    with graphs._subnormals_flushed():
        options = graphs._session(network.config.architecture, network).get_session_options()
    assert options.get_session_config_entry("session.set_denormal_as_zero") == "1"


def test_the_runtime_keeps_no_telemetry(tmp_path):
    """Left to itself, it writes an identifier and a queue of events under the home folder."""
    script = (
        "import sys, caesar; caesar.Reader.load('caesar-plus', 'cpu').read('Oda ran.', 'Who ran?');"
        "assert 'onnxruntime' in sys.modules and sys.float_info.min / 2 > 0"
    )
    kept = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    subprocess.run([sys.executable, "-c", script], env=kept | {"HOME": str(tmp_path)}, check=True)
    assert not list(tmp_path.rglob("*onnxruntime*"))


@pytest.mark.parametrize("flushing", [True, False])
def test_a_reading_leaves_the_callers_arithmetic_as_it_was(reader, flushing):
    reader.read("Oda Venn built the mill.", "Who built the mill?")
    if not torch.set_flush_denormal(flushing):
        pytest.skip("this processor never flushes")
    try:
        reader.read("Per built the inn.", f"Who built it, {flushing}?")
        assert (sys.float_info.min / 2 == 0) == flushing
    finally:
        torch.set_flush_denormal(False)
