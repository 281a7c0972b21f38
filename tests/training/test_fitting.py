import shutil
from pathlib import Path

import pytest
import torch
from rich.progress import Progress

from jaywalk.training import fitting

CHECKPOINTS = Path(__file__).parent / "checkpoints"


class Line:
    """A linear model that learns to double its input, and counts its batches."""

    def __init__(self, stop_at=None):
        torch.manual_seed(0)
        self.model, self.batches, self._stop_at = torch.nn.Linear(1, 1), 0, stop_at

    def loss_of(self, draws, step):
        if step == self._stop_at:
            raise KeyboardInterrupt
        self.batches += 1
        given = torch.tensor(draws.normal(size=(16, 1)), dtype=torch.float32)
        return ((self.model(given) - 2 * given) ** 2).mean()

    def fit(self, checkpoint, schedule, **options):
        fitting.fit(self.model, self.loss_of, schedule, Path(checkpoint), Progress(disable=True), **options)
        return self.model.weight.item()


class MeanWeight:
    def __init__(self, model):
        self._model, self.mean = model, 0.0

    def update(self, step):
        self.mean += (self._model.weight.item() - self.mean) / step

    def state_dict(self):
        return {"mean": self.mean}

    def restore(self, state, step):
        self.mean = state["mean"]


def test_an_interrupted_fit_ends_as_a_whole_one_does():
    schedule = fitting.Schedule(400, 0.05)
    with pytest.raises(KeyboardInterrupt):
        Line(stop_at=260).fit("resumed.pt", schedule)
    whole, resumed = Line().fit("whole.pt", schedule), Line()
    assert (resumed.fit("resumed.pt", schedule), resumed.batches) == (whole, 150)
    assert whole == pytest.approx(2, abs=0.1)


def test_a_checkpoint_of_version_0_2_0_resumes_to_the_weights_that_it_would_have_reached():
    line = Line()
    weight = line.fit(shutil.copy(CHECKPOINTS / "0.2.0.pt", "."), fitting.Schedule(600, 0.005))
    assert line.batches == 100
    assert (weight, line.model.bias.item()) == pytest.approx((0.8910181, 0.0936964), abs=1e-6)


def test_an_average_resumes_from_the_keys_that_the_detector_of_version_0_2_0_saved():
    def mean_weight(checkpoint, stop_at=None):
        average = MeanWeight((line := Line(stop_at)).model)
        line.fit(checkpoint, fitting.Schedule(300, 0.05, decay_vectors=False), average=average)
        return average.mean, line.batches

    with pytest.raises(KeyboardInterrupt):
        mean_weight("resumed.pt", stop_at=260)
    saved = torch.load("resumed.pt")
    torch.save({key: saved[key] for key in ("model", "average", "optimiser", "step")}, "resumed.pt")
    assert mean_weight("resumed.pt") == (mean_weight("whole.pt")[0], 50)


def test_the_weights_with_the_least_validation_error_are_kept():
    line, errors, weights = Line(), iter([3.0, 1.0, 2.0, 4.0]), []

    def validation_error():
        weights.append(line.model.weight.item())
        return next(errors)

    assert line.fit("checkpoint.pt", fitting.Schedule(20, 0.05), validation_error=validation_error) == weights[1]
    assert len(set(weights)) == 4
