import numpy as np
import pytest

from caesar.reader import calibration
from caesar.reader.calibration import Calibration, Evidence


def test_fitting_finds_the_weights_that_made_the_data():
    random = np.random.default_rng(0)
    inputs = random.normal(size=(20_000, len(Evidence._fields)))
    weights = random.normal(size=inputs.shape[1]) / 2
    right = random.random(len(inputs)) < 1 / (1 + np.exp(-(inputs @ weights + 0.7)))
    fitted = calibration.fit([Evidence(*row) for row in inputs], right, Calibration().confidence)
    assert fitted == pytest.approx([*weights, 0.7], abs=0.07)


def test_one_example_barely_moves_the_prior():
    prior = Calibration().confidence
    fitted = calibration.fit([Evidence(*[0.1] * len(Evidence._fields))], [1], prior)
    assert fitted != list(prior) and fitted == pytest.approx(prior, abs=0.5)
