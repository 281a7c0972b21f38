"""What must hold for any input: of each parser, each tracker and the metrics."""

import re
import tempfile
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings, strategies as st

from jaywalk import Detections, InputError
from jaywalk.core.records import Context, Ego, Forecasts, Setup
from jaywalk.core.world.rig import Rig, Vehicle
from jaywalk.core.world.road import Road
from jaywalk.metrics.reductions import average_precision
from jaywalk.metrics.samples import forecast_errors
from jaywalk.scenarios import SCENARIOS, SUITES
from jaywalk.scenarios.logical import LogicalScenario
from jaywalk.scenarios.suites import gather
from jaywalk.sim.logs import kitti_files, mot_files
from jaywalk.sim.logs.text_tables import read_table
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.config import Stack
from jaywalk.training.forecasting.eth_ucy import read_walks

ROAD = """<OpenDRIVE><header revMajor="1" revMinor="4"/><road id="1" length="200" junction="-1"><planView>
<geometry s="0" x="0" y="0" hdg="0" length="200"><arc curvature="0.002"/></geometry></planView>
<lanes><laneSection s="0">
<center><lane id="0" type="none"/></center><right><lane id="-1" type="driving">
<width sOffset="0" a="3.5" b="0" c="0" d="0"/>
</lane></right></laneSection></lanes></road></OpenDRIVE>"""
STORY = """<OpenSCENARIO><FileHeader revMajor="1" revMinor="2"/><ParameterDeclarations>
<ParameterDeclaration name="v" parameterType="double" value="8"/></ParameterDeclarations>
<RoadNetwork><LogicFile filepath="road.xodr"/></RoadNetwork><Entities>
<ScenarioObject name="Ego"><Vehicle name="car" vehicleCategory="car"><BoundingBox><Center x="1.3" y="0" z="0.7"/>
<Dimensions length="4.4" width="1.8" height="1.5"/>
</BoundingBox></Vehicle></ScenarioObject></Entities><Storyboard><Init>
<Actions><Private entityRef="Ego"><PrivateAction><TeleportAction>
<Position><WorldPosition x="10" y="-1.7" h="0"/></Position>
</TeleportAction></PrivateAction><PrivateAction><LongitudinalAction><SpeedAction>
<SpeedActionDynamics dynamicsShape="step" value="0" dynamicsDimension="time"/><SpeedActionTarget>
<AbsoluteTargetSpeed value="$v"/></SpeedActionTarget>
</SpeedAction></LongitudinalAction></PrivateAction></Private>
</Actions></Init><StopTrigger><ConditionGroup><Condition name="end" delay="0" conditionEdge="none"><ByValueCondition>
<SimulationTimeCondition value="5" rule="greaterThan"/></ByValueCondition></Condition></ConditionGroup></StopTrigger>
</Storyboard></OpenSCENARIO>"""
CALIBRATION = (
    "P2: 700 0 600 40 0 700 170 0 0 0 1 0\nR0_rect: 1 0 0 0 1 0 0 0 1\nTr_velo_to_cam: 0 -1 0 0 0 0 -1 0 1 0 0 0\n"
)
FILES = {
    "scenario.yaml": (
        (SCENARIOS.folder / "child-dart-out.yaml").read_text(),
        lambda path: LogicalScenario.load(path).case(0),
    ),
    "suite.yaml": ((SUITES.folder / "starter.yaml").read_text(), lambda path: gather([path], {})),
    "stack.yaml": (
        "extends: lidar\nrig: {lidar: {beams: 32}}\ntracking: {use: pc3t, agility: 2}\n"
        "latency: 0.2\nfaults: [{kind: tracking.drop, value: 0.1}]\n",
        Stack.load,
    ),
    "road.xodr": (ROAD, lambda path: LogicalScenario.load({"road": {"file": str(path)}}).case(0)),
    "story.xosc": (STORY, lambda path: LogicalScenario.load(path).case(0)),
    "0000.txt": (
        "0 1 Car 0 0 0.1 10 20 90 80 1.5 1.8 4.2 1 1.6 20 0.3\n" * 2,
        lambda path: kitti_files.read_objects([path], Counter()),
    ),
    "calib.txt": (CALIBRATION, lambda path: kitti_files.Calibration(path).from_lidar),
    "det.txt": ("1,-1,10,20,30,60,0.9\n2,-1,12,20,30,60,0.8\n", lambda path: mot_files.read_boxes(path, Counter())),
    "walks.txt": ("0 1 2.5 3\n10 1 2.9 3\n10 2 7 1\n", read_walks),
}
SLIPS = [
    b"",
    b"-",
    b"0",
    b"-1",
    b"1e999",
    b"99999999999",
    b"nan",
    b"\n",
    b" ",
    b"x",
    b"\xff",
    b"\x00",
    b"[",
    b":",
    b"$",
    b'"',
    b"null",
    b"{}",
]


@pytest.mark.parametrize("name", FILES)
@settings(max_examples=80, suppress_health_check=list(HealthCheck))
@given(st.integers(0, 10**6))
def test_a_slip_of_the_hand_gives_a_result_or_a_message(name, seed):
    (text, read), draws = FILES[name], np.random.default_rng(seed)
    parts = re.split(rb"([\w.$-]+)", text.encode())
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "road.xodr").write_text(ROAD)
        (path := Path(folder) / name).write_text(text)
        assert read(path) is not None
        for place in draws.integers(len(parts), size=draws.integers(1, 3)):
            parts[place] = SLIPS[draws.integers(len(SLIPS))]
        path.write_bytes(b"".join(parts))
        with suppress(InputError):
            read(path)


@given(
    st.lists(st.lists(st.floats(-1e6, 1e6), min_size=3, max_size=3), min_size=1, max_size=5),
    st.sampled_from([" ", "\t", ",", "; ", "   "]),
    st.sampled_from(["\n", "\r\n", "\n\n"]),
    st.sampled_from(["", "\ufeff", "\ufeffFrame{0}X{0}Y\n", "# a note\n"]),
)
def test_a_table_reads_alike_however_it_was_saved(rows, separator, ending, head):
    with tempfile.TemporaryDirectory() as folder:
        text = head.format(separator) + ending.join(separator.join(map(repr, row)) for row in rows)
        (path := Path(folder) / "täble 1.csv").write_bytes(text.encode())
        assert read_table(path, (3,), "rows").tolist() == rows


def crowd(seed):
    """Frames of four walkers, far apart, some of them missed."""
    draws = np.random.default_rng(seed)
    places, velocity = np.column_stack([np.full(4, 15.0), np.arange(4) * 9.0]), draws.normal(0, 0.7, (4, 2))
    for step in range(15):
        now, seen = places + velocity * step / 10, np.flatnonzero((draws.random(4) > 0.15) | (step < 3))
        boxes = np.column_stack([20 * now[:, 1], np.full(4, 100)] * 2) + (100, 0, 140, 90)
        columns = (boxes, None, None, now, np.full((4, 3), 0.6), np.zeros(4), np.tile(0.01 * np.eye(2), (4, 1, 1)))
        yield Detections(np.zeros(4, int), np.full(4, 0.8), *columns, key=np.arange(4)).select(draws.permutation(seen))


@pytest.mark.parametrize("name", ["pc3t", "deepsort", "bytetrack"])
@settings(max_examples=15)
@given(st.integers(0, 10**6))
def test_walkers_far_apart_never_share_an_identity_in_whatever_order_they_come(name, seed):
    tracker, setup = (
        ComponentSpec.choose("tracking", name).build(),
        Setup(Rig.of(cameras=()), Vehicle(), Road(()), None),
    )
    tracker.reset(setup)
    pairs = set()
    for step, found in enumerate(crowd(seed)):
        tracks = tracker.track(found, Context(step / 10, Ego(0, 0, 0, 0), None, setup))
        matched = tracks.select(tracks.detection >= 0)
        assert len(set(tracks.id)) == len(tracks) and len(set(matched.detection)) == len(matched)
        assert (np.linalg.eigvalsh(tracks.covariance) > 0).all()
        for key, place in zip(matched.detection, matched.position, strict=True):
            assert np.linalg.norm(found.position[found.key == key] - place) < 0.5
        pairs |= set(zip(matched.id, matched.detection, strict=True))
    assert len(pairs) == len({track for track, _ in pairs}) == 4


@given(st.lists(st.floats(0, 1), max_size=8), st.lists(st.floats(0, 1), max_size=8), st.integers(1, 3))
def test_average_precision_never_gains_by_a_ghost_or_a_miss(hits, ghosts, missed):
    hits, ghosts = np.array(hits), np.array(ghosts)
    worse, plain = (
        average_precision(hits, ghosts, len(hits) + missed),
        average_precision(hits, ghosts[1:], len(hits) + missed),
    )
    assert 0 <= worse <= plain + 1e-12 <= len(hits) / (len(hits) + missed) + 2e-12


@given(st.integers(0, 10**6), st.floats(-3, 3))
def test_forecast_errors_ignore_the_frame_and_the_order_of_modes(seed, angle):
    draws, turn = (
        np.random.default_rng(seed),
        np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]),
    )
    forecasts, future = (
        Forecasts(draws.normal(size=(3, 4, 5, 2)), draws.dirichlet(np.ones(4), 3), None),
        draws.normal(size=(3, 5, 2)),
    )
    other = replace(forecasts, paths=forecasts.paths[:, ::-1] @ turn + 9, weights=forecasts.weights[:, ::-1])
    errors = forecast_errors(forecasts, future)
    assert (
        forecast_errors(other, future @ turn + 9) == pytest.approx(errors) and (errors[:, 2:4] <= errors[:, :2]).all()
    )
