import pytest

import jaywalk


class Forgetful:
    """It brakes from 0.5 s on, but only after its first episode."""

    episodes = 0

    def reset(self, setup):
        pass

    def act(self, tracks, forecasts, context):
        return jaywalk.Control(-3.0 if self.episodes and context.time > 0.45 else 0.0)


def test_a_run_that_does_not_repeat_is_refused_with_the_first_difference(monkeypatch):
    run = jaywalk.run("ncap/cpna", stack="ideal", agent=Forgetful)
    monkeypatch.setattr(Forgetful, "episodes", 1)
    with pytest.raises(jaywalk.SimulatorError, match=r"step 5 \(0.50 s\), in the agent's command. No version"):
        jaywalk.explain(run)
