import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import huggingface_hub
import numpy as np
import pytest
import torch
import transformers
from huggingface_hub import errors
from hypothesis import given
from hypothesis import strategies as st

from caesar import InputError, Reader
from caesar.analysis import dependence, interventions
from caesar.reader.backends import hub
from caesar.text import tokens as text

MILL = "The mill was built by Oda Venn in 1874. It closed after the flood of 1931."
SHORT, QUESTION = "the mill was built .", "who built the mill ?"


@pytest.fixture(scope="module")
def tiny(tiny_transformer):
    return Reader.load(f"hf:{tiny_transformer}", "cpu")


@pytest.fixture
def folder(tiny_transformer, tmp_path):
    return shutil.copytree(tiny_transformer, tmp_path / "copy")


@pytest.fixture(scope="module")
def real():
    try:
        return Reader.load(hub.EXAMPLE, "cpu")
    except InputError as error:
        if "could not be downloaded" not in str(error):
            raise
        pytest.skip(str(error))


def configure(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes), "utf-8")


def test_its_numbers_are_the_models_own(tiny, tiny_transformer):
    network = transformers.AutoModelForQuestionAnswering.from_pretrained(
        tiny_transformer, attn_implementation="eager"
    )
    inputs = transformers.AutoTokenizer.from_pretrained(tiny_transformer)(
        QUESTION, SHORT, return_tensors="pt"
    )
    vectors = network.get_input_embeddings()(inputs.pop("input_ids"))
    output = network(inputs_embeds=vectors, **inputs, output_attentions=True)
    asked, passage = slice(1, 6), slice(7, 12)  # here each word is one piece
    start, end = (each[0, passage].softmax(0) for each in (output.start_logits, output.end_logits))
    reading = tiny.read(SHORT, QUESTION, trace=True)
    first, last = reading.answer_rows[0], reading.answer_rows[-1]
    gradient = torch.autograd.grad((start[first] * end[last]).log(), vectors)[0][0]
    for ours, theirs in [
        (reading.start_probabilities, start),
        (reading.end_probabilities, end),
        (reading.confidence, start.outer(end).triu().max()),
        (
            reading.trace["layer_attention"][:, :, 1, 2],
            output.attentions[1][0, 2, asked, passage].T,
        ),
        (tiny.gradients(reading), gradient[passage].norm(dim=1)),
    ]:
        np.testing.assert_allclose(ours, theirs.detach(), rtol=1e-3, atol=1e-6)
    assert (reading.selector, reading.affinity, reading.info.calibrated) == (None, None, False)


parts = st.sampled_from(
    ["the", "Mill", "1874", ".", "(a)", "\n\n", "  ", "é", "😀", "[SEP]", "磨坊"]
)
texts = st.lists(parts | st.text(max_size=6), min_size=1, max_size=60).map(" ".join)
texts = texts.filter(lambda source: not text.is_blank(source))


@given(texts, texts, st.none() | st.integers(1, 40))
def test_any_text_slices_back_and_reads_the_same_in_a_batch(tiny, passage, question, length):
    alone = tiny.read(passage, question, summary_length=length, trace=True)
    for span in (alone.answer, *alone.alternatives):
        assert span.text == passage[span.start : span.end] != ""
    np.testing.assert_allclose(alone.start_probabilities.sum(), 1, atol=1e-4)
    assert len(tiny.gradients(alone)) == len(alone.trace["layer_attention"]) == len(alone.window)
    json.dumps(alone.to_dict(), allow_nan=False)
    batched = tiny.read_many([(MILL * 3, "Who?"), (passage, question)], summary_length=length)[1]
    np.testing.assert_allclose(batched.end_probabilities, alone.end_probabilities, atol=1e-4)


def test_a_long_passage_is_read_whole_and_each_piece_counts_once(tiny):
    reading = tiny.read("the mill was built . " * 150, QUESTION, trace=True)
    assert len(reading.window) == 750 and reading.trace["windows"] > 10 and not reading.notices
    assert reading.trace["layer_attention"].sum(0).max() <= 1
    assert reading.start_probabilities.min() > 0
    job = next(tiny._run([(0, (reading.passage, QUESTION))], tiny._settings({})))[0].job
    rows = np.concatenate([window.firsts for window in tiny._backend._windows(job)[0]])
    assert rows.tolist() == list(range(750))


@pytest.mark.parametrize(
    ("options", "expected"),
    [({"summary_length": 20}, ("align", 20)), ({"selector": "max"}, ("max", 500))],
)
def test_the_summariser_stands_before_it_on_request(tiny, options, expected):
    reading = tiny.read("the mill was built . " * 150, QUESTION, **options)
    assert (reading.selector, len(reading.window)) == expected


def test_a_question_that_would_fill_the_window_is_cut_with_a_notice(tiny):
    reading = tiny.read(MILL, "Who " + "abcdefghij " * 10)
    assert [notice.kind for notice in reading.notices] == ["question cut"]


def first_window(reader, passage):
    backend = reader._backend
    return backend._tokeniser.convert_ids_to_tokens(backend._encode("who", passage)["input_ids"][0])


def test_a_model_that_pads_on_the_left_is_given_the_passage_first(folder):
    tokeniser = transformers.AutoTokenizer.from_pretrained(folder, padding_side="left")
    tokeniser.save_pretrained(folder)
    network = transformers.AutoModelForQuestionAnswering.from_pretrained(folder)
    logits = network(**tokeniser(SHORT, QUESTION, return_tensors="pt")).start_logits
    reader = Reader.load(f"hf:{folder}", "cpu")
    found = reader.read(SHORT, QUESTION).start_probabilities
    np.testing.assert_allclose(found, logits[0, 1:6].softmax(0).detach(), rtol=1e-3)
    assert reader.read("the mill was built . " * 50, QUESTION).start_probabilities.min() > 0


def test_a_marker_in_a_passage_is_read_as_text(tiny):
    assert first_window(tiny, "the [SEP] mill").count("[SEP]") == 2


def test_a_config_cannot_choose_a_kernel_to_fetch(folder, monkeypatch):
    fetched = []
    monkeypatch.setattr(
        "transformers.integrations.hub_kernels.get_kernel", lambda *a, **_: fetched.append(a)
    )
    configure(folder, attn_implementation="someone/kernel")
    assert Reader.load(f"hf:{folder}", "cpu").read(SHORT, QUESTION).answer.text
    assert not fetched


def test_threads_share_one(tiny):
    passages = [MILL * count for count in range(1, 17)]
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda passage: tiny.read(passage, QUESTION).answer, passages))
    assert found == [tiny.read(passage, QUESTION).answer for passage in passages]


def test_a_folder_that_is_saved_again_is_loaded_again(folder):
    before = Reader.load(f"hf:{folder}")
    assert Reader.load(f"hf:{folder}") is before
    fingerprint, config = before.fingerprint, transformers.AutoConfig.from_pretrained(folder)
    transformers.BertForQuestionAnswering(config).save_pretrained(folder)
    assert Reader.load(f"hf:{folder}").fingerprint != fingerprint


def test_a_real_model_answers_far_into_a_long_passage_and_abstains(real):
    passage = "Gulls circle the pier. " * 120 + MILL
    found, declined = real.read_many([(passage, "Who built the mill?"), (MILL, "Who won the war?")])
    assert (found.answer.text, found.answer.start) == ("Oda Venn", passage.index("Oda"))
    assert (found.abstains, declined.abstains) == (False, True)
    assert declined.answer.text and declined.answerable < 0.5 < found.answerable


def test_ask_says_when_it_abstains(real, command):
    asked = ("--passage", MILL, "--question", "Who won the war?", "--device", "cpu")
    lines = command("ask", "--reader", hub.EXAMPLE, *asked)[1].splitlines()
    assert lines[0] == "The passage does not seem to say." and lines[1].startswith("Best guess: ")
    assert "The model's own" in lines[2] and not any("Key sentence" in line for line in lines)


def pickled(folder):
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")


def headless(folder):
    transformers.BertModel(transformers.AutoConfig.from_pretrained(folder)).save_pretrained(folder)
    configure(folder, architectures=None)


def own_code(folder):
    (folder / "mine.py").write_text("raise SystemExit('this ran')", "utf-8")
    configure(folder, model_type="mine", auto_map={"AutoConfig": "mine.Config"})


def adapter(folder):
    (folder / "config.json").rename(folder / "adapter_config.json")
    (folder / "model.safetensors").rename(folder / "adapter_model.safetensors")


def nested(folder):
    (folder / "checkpoint-500").mkdir()
    (folder / "config.json").rename(folder / "checkpoint-500" / "config.json")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (pickled, "no weights in safetensors"),
        (headless, "its weights lack qa_outputs"),
        (own_code, "code of its own, which is never run"),
        (adapter, "only a LoRA.*merge_and_unload"),
        (nested, "such as .*checkpoint-500"),
        (lambda f: configure(f, architectures=["BertForMaskedLM"]), "it is a BertForMaskedLM"),
        (lambda f: configure(f, vocab_size=10**12), "GB of memory"),
        (lambda f: (f / "model.safetensors").write_bytes(b"cut"), "cannot be loaded.*again"),
        (lambda f: (f / "config.json").write_bytes(b"{"), "cannot be loaded"),
        (lambda f: [each.unlink() for each in f.glob("tokenizer*")], "tokenizer.save_pretrained"),
    ],
)
def test_a_folder_that_cannot_be_used_is_one_line(command, folder, spoil, message, capsys):
    spoil(folder)
    capsys.readouterr()
    with pytest.raises(InputError, match=message) as raised:
        Reader.load(f"hf:{folder}")
    assert "\n" not in str(raised.value) and capsys.readouterr() == ("", "")


def refusal(kind, status):
    return kind("", response=SimpleNamespace(status_code=status, headers={}, request=None))


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (refusal(errors.RepositoryNotFoundError, 404), "no such model.*Check the name"),
        (refusal(errors.HfHubHTTPError, 403), "no such model"),
        (refusal(errors.GatedRepoError, 401), "is gated.*hf auth login"),
        (errors.LocalEntryNotFoundError("offline"), "cannot be reached.*Go online"),
        (OSError(28, "No space left on device"), "No space left.*HF_HOME"),
    ],
    ids=["missing", "forbidden", "gated", "offline", "full"],
)
def test_a_name_that_cannot_be_fetched_is_one_line(monkeypatch, error, message):
    def download(*arguments):
        raise error

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    with pytest.raises(InputError, match=message):
        Reader.load("hf:some/name")


def test_a_missing_folder_or_package_is_one_line(monkeypatch, tmp_path):
    with pytest.raises(InputError, match="There is no folder"):
        Reader.load(f"hf:{tmp_path / 'gone'}")
    with pytest.raises(InputError, match="needs a model's name"):
        Reader.load("hf:")
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(InputError, match="pip install transformers"):
        Reader.load("hf:some/name")


def test_dependence_is_the_fall_on_deleting_each_word_that_the_gradient_chose(tiny):
    reading = tiny.read("the mill was built . " * 8, QUESTION)
    falls = dependence.measure(tiny, reading)
    chosen = dependence.ranked(reading, tiny.gradients(reading))[: dependence.SHORTLIST]
    assert falls.any() and set(falls.nonzero()[0]) <= set(chosen)
    token, answer = reading.tokens[chosen[0]], reading.answer
    blank = reading.passage[: token.start].ljust(token.end) + reading.passage[token.end :]
    left = interventions.support(tiny.read(blank, QUESTION), answer.start, answer.end)
    assert falls[chosen[0]] == pytest.approx(answer.probability - left, abs=1e-6)
