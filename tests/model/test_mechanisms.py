"""Each comparison reader's own idea: it is what the paper says, and the answer rests on it."""

from dataclasses import replace

import pytest
import torch
from torch.nn.functional import cosine_similarity
from torch.testing import assert_close

from caesar.model import build, dcn, reasonet
from caesar.model.characters import distinct
from caesar.model.network import Batch, Config, Gold, Output
from caesar.model.span_scores import over_spans

PASSAGE = "The old mill was built by Oda Venn in 1874 , and it burned down in 1901 ."
QUESTION = "Who built the mill ?"
GOLD = Gold(torch.tensor([[6]]), torch.tensor([[7]]), torch.tensor([[True]]))


@pytest.fixture(scope="module")
def batch(lexicon):
    def words(text):
        return lexicon.words([lexicon.entries(text.split())], 1, torch.device("cpu"))

    return Batch(words(PASSAGE), words(QUESTION))


def untrained(architecture):
    torch.manual_seed(0)
    return build(Config(architecture, hidden=8)).eval()


def rests_on(answer, value):
    """For each element of `value`, whether the probability of the gold answer depends on it."""
    chance = answer.start[0, 6] + answer.end[0, 7]
    (gradient,) = torch.autograd.grad(chance, value, retain_graph=True, materialize_grads=True)
    return gradient.abs() > 1e-12


def watch(module):
    """Collects the arguments and the result of each call."""
    calls = []
    module.register_forward_hook(lambda _, inputs, output: calls.append((*inputs, output)))
    return calls


def respelled(batch):
    return replace(
        batch, passage=replace(batch.passage, characters=batch.passage.characters.flip(1))
    )


@pytest.mark.parametrize("architecture", ["bidaf", "mpcm", "fine_grained_gating"])
def test_the_spelling_alone_changes_the_answer(architecture, batch):
    network = untrained(architecture)
    assert not torch.allclose(network(batch).start, network(respelled(batch)).start, atol=1e-4)


def test_words_that_share_half_their_letters_are_told_apart():
    characters = torch.randint(1, 3, (3, 40, 12), generator=torch.Generator().manual_seed(0))
    characters[0, 1] = characters[2, 5]
    spellings, index = distinct(characters)
    assert torch.equal(spellings[index], characters)
    assert index[0, 1] == index[2, 5]


def test_match_lstm_attends_by_what_each_direction_has_read(batch):
    network = untrained("match_lstm")
    calls = watch(network.matcher)
    output = network(batch)
    passage, _, _, _, (matched, _, looks) = calls[0]
    for direction, read in enumerate([range(10), range(9, 18)]):
        (gradient,) = torch.autograd.grad(looks[0, direction, 9, 0], passage, retain_graph=True)
        assert gradient[0].any(1).nonzero()[:, 0].tolist() == list(read)
    assert rests_on(output, matched).all()
    assert rests_on(output, output.trace["pointer_state"]).all()


def test_dcn_can_attend_to_its_sentinels(batch):
    network = untrained("dcn")
    output = network(batch)
    assert rests_on(output, network.sentinels).all()
    assert (output.trace["sentinel_attention"] > 0).all()


def test_dcn_points_in_the_light_of_its_last_guess(batch):
    network = untrained("dcn")
    start_calls, end_calls = watch(network.start), watch(network.end)
    output = network(batch)
    fused = output.trace["fused"][0]
    for i in range(1, dcn.ITERATIONS):
        first, last = start_calls[i - 1][-1].argmax(), end_calls[i - 1][-1].argmax()
        revised = start_calls[i][-1].argmax()
        assert_close(start_calls[i][1][0, 8:], torch.cat([fused[first], fused[last]]))
        assert_close(end_calls[i][1][0, 8:], torch.cat([fused[revised], fused[last]]))
    final = int(output.trace["iterations"]) - 1
    assert final >= 1
    assert_close(output.start, start_calls[final][-1])
    assert not torch.allclose(output.start, start_calls[0][-1], atol=1e-4)


def test_maxout_keeps_the_larger_of_each_pool():
    assert dcn.maxout(torch.tensor([[[1.0, 5.0, 3.0, 2.0]]])).tolist() == [[[3.0, 5.0]]]


def test_bidaf_lets_both_attentions_flow_word_by_word(batch):
    network = untrained("bidaf")
    calls = watch(network.modelling)
    output = network(batch)
    passage, question = (output.trace[f"{text}_encoding"][0] for text in ("passage", "question"))
    affinity = output.attention.affinity[0]
    asked = affinity.softmax(1) @ question
    focused = affinity.amax(1).softmax(0) @ passage
    flow = torch.cat(calls[0][0], 2)[0]
    assert_close(flow, torch.cat([passage, asked, passage * asked, passage * focused], 1))
    assert rests_on(output, output.trace["passage_focus"]).all()
    assert all(rests_on(output, layer.gate.bias).all() for layer in network.highway)


def test_mpcm_dims_each_word_by_its_relevancy(batch):
    network = untrained("mpcm")
    calls = watch(network.encoder)
    network(batch)
    passage, question = network.embed(batch.passage)[0], network.embed(batch.question)[0]
    relevancy = cosine_similarity(passage[:, None], question[None], dim=2).amax(1)
    assert_close(calls[0][0][0], relevancy[:, None] * passage)


def test_mpcm_matches_in_full_by_max_and_by_mean(batch):
    network = untrained("mpcm")
    output = network(batch)
    passage, question = (output.trace[f"{text}_encoding"][0] for text in ("passage", "question"))
    expected = []
    for direction, final in enumerate([-1, 0]):
        p, q = passage.chunk(2, 1)[direction], question.chunk(2, 1)[direction]
        full, most, mean = (
            cosine_similarity(p[:, None, None] * w, q[None, :, None] * w, dim=3)  # (m, n, k)
            for w in (kind.weights[direction] for kind in (network.full, network.max, network.mean))
        )
        expected += [full[:, final], most.amax(1), mean.mean(1)]
    assert_close(output.trace["matching"][0], torch.cat(expected, 1), atol=1e-3, rtol=0)
    assert rests_on(output, output.trace["matching"]).all()


def test_rasor_uses_the_question_both_aligned_and_by_itself(batch):
    network = untrained("rasor")
    output = network(batch)
    assert rests_on(output, output.trace["aligned_question"]).all()
    assert rests_on(output, output.trace["independent_question"]).all()
    assert output.trace["aligned_question"][0].std(0).min() > 0


def test_rasor_scores_a_span_as_a_whole(batch):
    """Were a span's score a start's plus an end's, these two sums would be equal."""
    spans = untrained("rasor")(batch).spans[0]
    crossed = spans[:-8, 3] + spans[1:-7, 3] - spans[:-8, 4] - spans[1:-7, 2]
    assert crossed.abs().max() > 0.01
    assert_close(spans.exp().sum(), torch.tensor(1.0))


def test_the_chances_of_starting_and_ending_are_sums_over_spans():
    scores = torch.tensor([[[1.0, 2.0], [3.0, 4.0], [10.0, 99.0], [99.0, 99.0]]]).log()
    output = over_spans(scores, torch.tensor([[True, True, True, False]]), None, {})
    assert_close(20 * output.start.exp(), torch.tensor([[3.0, 7.0, 10.0, 0.0]]))
    assert_close(20 * output.end.exp(), torch.tensor([[1.0, 5.0, 14.0, 0.0]]))


def test_the_chunk_reader_ranks_by_cosine_with_the_question(batch):
    network = untrained("chunk_reader")
    output = network(batch)
    forwards, backwards = output.trace["fused"][0].chunk(2, 1)
    places = [(s, k) for s in range(18) for k in range(min(15, 18 - s))]
    chunks = torch.stack([torch.cat([forwards[s], backwards[s + k]]) for s, k in places])
    cosines = cosine_similarity(chunks, output.trace["question_vector"])
    ours = torch.stack([output.spans[0, s, k] for s, k in places])
    assert_close(ours, (20 * cosines).log_softmax(0), atol=1e-4, rtol=0)


@pytest.mark.parametrize(("bias", "turn"), [(9.0, 0), (-9.0, reasonet.TURNS - 1)])
def test_reasonet_answers_from_the_turn_at_which_its_gate_stops(bias, turn, batch):
    network = untrained("reasonet")
    torch.nn.init.constant_(network.stop_gate.bias, bias)
    output = network(batch)
    starts, looks = output.trace["turn_starts"], output.trace["turn_attention"]
    assert_close(output.trace["turn_stops"].exp().sum(), torch.tensor(1.0))
    assert_close(output.start, starts[:, turn])
    assert not torch.allclose(starts[:, 0], starts[:, -1], atol=1e-3)
    assert not torch.allclose(looks[:, 0], looks[:, -1], atol=1e-3)


def test_a_turn_of_reasonet_looks_back_at_the_last_guess(batch):
    network = untrained("reasonet")
    torch.nn.init.zeros_(network.query.weight)
    torch.nn.init.zeros_(network.query.bias)  # so that nothing else steers the look
    trace = network(batch).trace
    guesses = (trace["turn_starts"].exp() + trace["turn_ends"].exp()) / 2
    assert_close(trace["turn_attention"][:, 1:], guesses[:, :-1])


@pytest.mark.parametrize("best", range(reasonet.TURNS))
def test_reasonets_gate_is_rewarded_for_stopping_where_the_answer_is_right(best):
    scores = torch.zeros(1, reasonet.TURNS, 18)
    scores[0, best, 6:8] = 5
    gate = torch.zeros(1, reasonet.TURNS, requires_grad=True)
    answers = scores.log_softmax(2)
    trace = {"turn_starts": answers, "turn_ends": answers, "turn_stops": gate.log_softmax(1)}
    untrained("reasonet").loss(Output(answers[:, 0], answers[:, 0], trace=trace), GOLD).backward()
    assert (gate.grad[0] < 0).nonzero().tolist() == [[best]]


def test_the_fine_grained_gate_mixes_each_dimension_by_itself(batch):
    network = untrained("fine_grained_gating")
    with torch.no_grad():
        network.gate.bias.copy_(torch.tensor([99.0, -99.0] * 8))
    calls = watch(network.encoder)
    network(batch)
    mixed = calls[0][0]
    assert_close(mixed[..., 0::2], network.spelling(batch.passage.characters)[..., 0::2])
    assert_close(mixed[..., 1::2], network.word(batch.passage.vectors)[..., 1::2])


@pytest.mark.parametrize("feature", ["shape", "rarity", "vectors"])
def test_the_fine_grained_gate_is_driven_by_the_words_features(feature, batch):
    network = untrained("fine_grained_gating")
    other = replace(batch.passage, **{feature: getattr(batch.passage, feature).flip(1)})
    assert not torch.allclose(network.embed(batch.passage)[1], network.embed(other)[1], atol=1e-3)


def test_the_baseline_attends_once_and_its_outputs_are_linear(batch):
    network = untrained("baseline")
    output = network(batch)
    passage, question = (output.trace[f"{text}_encoding"][0] for text in ("passage", "question"))
    asked = output.attention.affinity[0].softmax(1) @ question
    joined = torch.cat([passage, asked, passage * asked], 1)
    for ours, layer in ((output.start, network.start), (output.end, network.end)):
        assert_close(ours[0], (joined @ layer.score.weight[0]).log_softmax(0))
    assert output.attention.over_passage is None
