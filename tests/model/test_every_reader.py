"""What holds for every shipped reader, whatever its architecture."""

import json
from dataclasses import fields, replace

import numpy as np
import pytest
import torch

from caesar import Reader, model
from caesar.model.network import Batch, Config, Gold, Words
from caesar.reader import checkpoint
from caesar.training.recipes import RECIPES, Recipe

EIGHT = sorted(RECIPES.keys() - {"caesar", "caesar-plus", "caesar-context", "baseline"})
PAIRS = [
    ("  The kiln is cold.\r\n\r\n\tIt was built by  Oda Venn \n", "Who built the kiln?"),
    ("Zinc", "What?"),
    ("The café 🙂 has nine seats. " * 12, "How many seats does the little café by the pier have?"),
    ("Tin came first. Later, iron came.", "Metal"),
]
ARRAYS = ("start_probabilities", "end_probabilities", "passage_attention", "question_attention")


@pytest.fixture(params=RECIPES)
def name(request):
    return request.param


@pytest.fixture(params=checkpoint.shipped())
def each(request):
    return Reader.load(request.param, "cpu")


def test_every_span_is_a_quotation_and_every_distribution_sums_to_one(each):
    for reading in each.read_many(PAIRS):
        for span in (reading.answer, *reading.alternatives):
            assert span.text == reading.passage[span.start : span.end] == span.text.strip() != ""
        assert reading.affinity.shape == (len(reading.window), len(reading.question_tokens))
        for array, axis in zip(ARRAYS, (0, 0, 0, 1), strict=True):
            if (values := getattr(reading, array)) is not None:
                np.testing.assert_allclose(values.sum(axis), 1, atol=1e-4)
        json.dumps(reading.to_dict(), allow_nan=False)


def test_a_batch_gives_what_each_pair_gives_alone(each):
    for pair, batched in zip(PAIRS, each.read_many(PAIRS), strict=True):
        alone = each.read(*pair)
        assert (batched.answer.start, batched.answer.end) == (alone.answer.start, alone.answer.end)
        assert batched.confidence == pytest.approx(alone.confidence, abs=1e-3)
        for array in ARRAYS:
            if getattr(alone, array) is not None:
                np.testing.assert_allclose(
                    getattr(batched, array), getattr(alone, array), atol=1e-4
                )


def test_flattening_the_attention_reaches_the_answer(each):
    usual, flat = (each.read(*PAIRS[0], flatten_attention=flag) for flag in (False, True))
    assert not flat.affinity.any()
    assert not np.allclose(flat.start_probabilities, usual.start_probabilities, atol=1e-6)


@pytest.fixture(scope="module")
def padded(lexicon):
    """Two examples, of which the second is mostly padding."""
    words = [
        lexicon.words([lexicon.entries(text.split()) for text in texts], 1, torch.device("cpu"))
        for texts in (
            ["Oda Venn built the mill in 1874", "Oda built mill"],
            ["Who built the mill ?", "Who built"],
        )
    ]
    return Batch(*words, context=tuple(each.vectors[:, :, :32] for each in words))


def small(name):
    torch.manual_seed(0)
    return model.build(replace(RECIPES[name].model, hidden=8, dropout=0.0, context_size=32))


def test_padding_gets_no_probability_and_changes_nothing(name, padded):
    def second(words, length):
        return Words(*(getattr(words, column.name)[1:, :length] for column in fields(words)))

    network = small(name).eval()
    context = padded.context[0][1:, :3], padded.context[1][1:, :2]
    output, alone = (
        network(padded),
        network(Batch(second(padded.passage, 3), second(padded.question, 2), context=context)),
    )
    if network.abstains:
        torch.testing.assert_close(output.answerable[1:], alone.answerable, atol=1e-4, rtol=0)
    for ours, expected in ((output.start, alone.start), (output.end, alone.end)):
        assert not ours[1, 3:].exp().any()
        torch.testing.assert_close(ours[1, :3], expected[0], atol=1e-4, rtol=0)


def test_a_few_steps_lower_the_loss(name, padded):
    network = small(name)
    gold = Gold(torch.tensor([[0], [2]]), torch.tensor([[1], [2]]), torch.ones(2, 1, dtype=bool))
    optimiser, losses = torch.optim.Adam(network.parameters(), lr=0.02), []
    for _ in range(15):
        optimiser.zero_grad()
        losses.append(network.loss(network(padded), gold).mean())
        losses[-1].backward()
        optimiser.step()
    assert losses[-1] < losses[0] / 2


def test_each_checkpoint_was_trained_by_its_recipe(each):
    card, name = each.card, each.name
    recipe = Recipe(**{**card.recipe, "model": Config(**card.recipe["model"])})
    if card.config.check_layers:  # two runs were joined, and the card has the joining's settings
        assert recipe.model == RECIPES[name].model and card.data["check_curve"]
    else:
        assert recipe == RECIPES[name]
    assert card.curve


def test_the_eight_differ_only_in_architecture():
    recipes = [RECIPES[name] for name in EIGHT]
    assert len({recipe.model.architecture for recipe in recipes}) == 8
    assert len({replace(r, model=replace(r.model, architecture="")) for r in recipes}) == 1
    assert max(checkpoint.locate(name).stat().st_size for name in EIGHT) <= 2_500_000
