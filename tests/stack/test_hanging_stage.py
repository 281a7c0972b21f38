"""A stage that hangs is stopped."""

import signal

import pytest

import jaywalk
from jaywalk import Control, InputError, StageError

BRIEF = {"duration": 0.3, "actors": {"walker": {"kind": "adult", "at": {"s": 12}}}}


class Stubborn:
    """In some episodes it loops for ever, and swallows every exception."""

    def reset(self, setup):
        self.hangs = setup.route.speed > 10

    def act(self, *_):
        while self.hangs:
            try:  # noqa: SIM105
                signal.pause()
            except Exception:
                pass
        return Control(0.0)


def test_a_stage_that_hangs_fails_its_episode_and_no_other(monkeypatch):
    monkeypatch.setenv("JAYWALK_STAGE_SECONDS", "0.2")
    with pytest.raises(StageError, match=r"Stubborn gave no answer for 0.2 s at 0.0 s \(.*test_hanging_stage.py, line"):
        jaywalk.run("ncap/cpna", stack="ideal", agent=Stubborn, set={"ego_kph": 50})
    study = jaywalk.study(
        "ncap/cpna",
        seeds=1,
        stack="ideal",
        agent=Stubborn,
        set={"ego_kph": [20, 50]},
        workers=1,
        out="study",
        report=False,
    )
    assert (study.finished, study.failed) == (1, 1) and signal.getitimer(signal.ITIMER_REAL) == (0, 0)
    monkeypatch.setenv("JAYWALK_STAGE_SECONDS", "soon")
    with pytest.raises(InputError, match="number of seconds"):
        jaywalk.run(BRIEF, stack="ideal", agent=Stubborn)
