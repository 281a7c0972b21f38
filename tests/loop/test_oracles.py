"""An oracle knows only what its input so far could tell a perfect stage."""

import numpy as np
import polars as pl
import pytest

import jaywalk
from jaywalk import Fault


def ideal(actors, duration=3, kph=0, **options):
    scenario = {"duration": duration, "ego": {"kph": kph}, "road": {"scenery": "open"}, "actors": actors}
    return jaywalk.run(scenario, stack="ideal", agent="cruise", **options)


def test_a_child_has_no_velocity_at_its_first_sighting():
    tables = jaywalk.run("child-dart-out", seed=5, stack="lidar", agent="aeb", repairs=["tracking"]).tables
    track = tables["tracks"].filter(actor=0)
    assert track["step"][0] == tables["detections"].filter(actor=0)["step"][0]
    assert (track["vx"][0], track["vy"][0]) == (0, 0) and track["vy"][2] == pytest.approx(2.7, abs=0.4)


def test_two_sightings_give_a_velocity_and_three_an_acceleration():
    script = [{"when": {"time": 0}, "do": {"kph": 14, "accel": 1}}]
    run = ideal({"a": {"kind": "adult", "at": {"s": 10, "d": -6}, "heading_deg": 90, "kph": 3.6, "script": script}})
    tracks = run.episode.recording.perception.tracks
    assert tracks.velocity[:3, 1] == pytest.approx([0, 1.05, 1.2]) and tracks.accel[:3, 1] == pytest.approx([0, 0, 1])
    ends = run.episode.recording.perception.forecasts.paths[:3, 0, -1, 1] - tracks.position[:3, 1]
    assert ends[:2] == pytest.approx([0, 3 * 1.05]) and ends[2] > 3 * 1.2 + 0.5


def test_what_an_actor_does_while_it_is_missed_is_not_known():
    script = [{"when": {"time": 1.2}, "do": {"kph": 7.2, "accel": 20}}]
    walker = {"a": {"kind": "adult", "at": {"s": 10, "d": -6}, "heading_deg": 90, "script": script}}
    run = ideal(walker, faults=[Fault(kind="detection.miss", value=1, start=1, end=2)])
    tracks, forecasts = (run.tables[name].filter(pl.col("step").is_between(10, 19)) for name in ("tracks", "forecasts"))
    assert tracks["vy"].abs().max() == 0 and np.ptp(forecasts["y"].to_numpy()) == 0
    assert run.tables["tracks"].filter(step=20)["vy"][0] != pytest.approx(2, abs=0.2)


@pytest.mark.parametrize("kind", ["adult", "car"])
@pytest.mark.parametrize(
    "intents",
    [
        [{"script": [{"when": {"time": 0}, "do": {"kph": kph, "accel": 1}}]} for kph in (8, 14)],
        [{"kph": 5, "path": [{"s": 20, "d": -6}, {"s": 20 + dx, "d": -6 + dy}]} for dx, dy in ((20, 0), (0, 20))],
    ],
)
def test_forecasts_do_not_know_what_an_actor_intends(kind, intents):
    runs = [ideal({"a": {"kind": kind, "at": {"s": 16, "d": -6}, **intent}}, duration=5) for intent in intents]
    one, other = (run.episode.recording for run in runs)
    alike = int((np.abs(one.boxes - other.boxes).max(axis=(1, 2)) > 1e-9).argmax())
    assert alike > 10
    assert one.perception.forecasts.paths[:alike] == pytest.approx(other.perception.forecasts.paths[:alike])


def test_a_lead_vehicle_is_not_taken_to_stand_at_its_first_sighting():
    scenario = {"duration": 2, "ego": {"kph": 50}, "actors": {"lead": {"kind": "car", "at": {"s": 14}, "kph": 50}}}
    assert jaywalk.run(scenario, stack="ideal", agent="aeb").outcome.peak_decel < 0.1


def test_noisy_positions_give_the_velocity_later_than_exact_ones():
    def error(seed):
        walker = {"a": {"kind": "adult", "at": {"s": 10, "d": -6}, "heading_deg": 90, "kph": 5}}
        run = jaywalk.run(
            {"duration": 3, "ego": {"kph": 0}, "actors": walker}, seed=seed, stack="surrogate", repairs=["tracking"]
        )
        return np.hypot(*(run.tables["tracks"].filter(actor=0).select("vx", "vy").to_numpy()[[1, -1]] - (0, 5 / 3.6)).T)

    second, last = np.mean([error(seed) for seed in range(8)], axis=0)
    assert second > 2 * last > 0
