"""The standard's elements, in files written here. A car's box is centred 1.5 m ahead of its position."""

import json
import math
import shutil
from pathlib import Path

import numpy as np
import pytest
import scenariogeneration
import xmlschema
from pyclothoids import Clothoid
from xosc import (
    at_time,
    by_entity,
    condition,
    declare,
    document,
    event,
    follow,
    lane,
    route,
    speed,
    tag,
    teleport,
    vehicle,
    world,
    write,
)

import jaywalk
from jaywalk.scenarios.openscenario.parameters import resolve
from jaywalk.scenarios.suites import load_suite

JUNCTION = {"kind": "junction", "length": 200}
AHEAD = teleport(lane(100)) + speed(5)


@pytest.fixture(scope="module")
def standard():
    return xmlschema.XMLSchema(Path(scenariogeneration.__file__).parents[1] / "schemas/OpenSCENARIO_1_3_1.xsd")


@pytest.fixture
def track(standard):
    """The Car's (steps, 4) x, y and heading of its rear axle, and its speed, from a file that ASAM's schema accepts."""

    def call(*parts, set=None, **more):
        standard.validate(path := write(*parts, **more))
        recording = jaywalk.run(path, set=set, stack="ideal", agent="cruise").episode.recording
        x, y, heading = recording.boxes[:, 0, :3].T
        speeds = np.hypot(*recording.velocity[:, 0].T)
        return np.column_stack([x - 1.5 * np.cos(heading), y - 1.5 * np.sin(heading), heading % math.tau, speeds])

    return call


def turned(h, kind="relative"):
    return tag("Orientation", h=h, type=kind)


def relative(kind, *orientation, **offsets):
    return tag(f"Position/Relative{kind}Position", *orientation, entityRef="Ego", **offsets)


def polyline(*points):
    vertices = (tag("Vertex", world(x, y), **({"time": time[0]} if time else {})) for x, y, *time in points)
    return tag("Polyline", *vertices)


ALONG_ROUTE = tag("RouteRef", route(lane(30), lane(300)))


@pytest.mark.parametrize(
    ("position", "pose"),
    [
        (world(80, 3, 1), (80, 3, 1)),
        (lane(80, -1, offset=0.5), (80, -1.25, 0)),
        (lane(80, 2), (80, 5.25, math.pi)),
        (lane(80, 2, 0, turned(0.3)), (80, 5.25, 0.3)),
        (lane(80, 2, 0, turned(2, "absolute")), (80, 5.25, 2)),
        (tag("Position/RoadPosition", turned(0.5), roadId=0, s=70, t=1.2), (70, 1.2, 0.5)),
        (relative("World", dx=30, dy=4), (50, -1.25, 0)),
        (relative("Object", turned(0.4), dx=30, dy=4), (50, -1.25, 0.4)),
        (relative("Road", ds=30, dt=4), (50, -1.25, 0)),
        (relative("Lane", ds=30, dLane=1, offset=0.2), (50, -1.55, 0)),
        (relative("Lane", dsLane=30, dLane=2), (50, 1.75, math.pi)),
        (relative("Lane", ds=-15, dLane=1), (5, -1.75, 0)),
        (
            tag("Position/RoutePosition", ALONG_ROUTE, tag("InRoutePosition/FromLaneCoordinates", pathS=40, laneId=-1)),
            (70, -1.75, 0),
        ),
        (
            tag("Position/RoutePosition", ALONG_ROUTE, tag("InRoutePosition/FromRoadCoordinates", pathS=40, t=2)),
            (70, 2, 0),
        ),
        (
            tag(
                "Position/TrajectoryPosition",
                tag("TrajectoryRef/Trajectory", tag("Shape", polyline((60, 0), (60, 30))), name="t", closed=False),
                s=4,
                t=1,
            ),
            (59, 4, math.pi / 2),
        ),
    ],
)
def test_positions(track, position, pose):
    assert track(teleport(position))[0, :3] == pytest.approx(pose, abs=1e-3)


def test_before_version_1_2_a_lanes_orientation_follows_its_traffic(track):
    assert track(teleport(lane(80, 2, 0, turned(0.3))), minor=1)[0, 2] == pytest.approx(math.pi + 0.3)


def test_a_car_keeps_its_lane_and_offset_round_a_bend(track):
    moved = track(
        teleport(lane(60, 1, offset=0.5)) + speed(5),
        road={"kind": "curve", "radius": 60, "length": 100},
        ego=teleport(lane(2)) + speed(1),
    )
    # The arc starts at x = 15, and the car drives it backwards on its inner side.
    assert np.hypot(moved[:, 0] - 15, moved[:, 1] - 60) == pytest.approx(60 - 2.25, abs=0.01)
    assert moved[-1, 0] < moved[0, 0]


@pytest.mark.parametrize(("road", "heading"), [(1, 3 * math.pi / 2), (2, 0), (3, math.pi / 2)])
@pytest.mark.parametrize("acquire", [False, True])
def test_routes_turn_at_a_junction(track, road, heading, acquire):
    goal = lane(20, 1, road)
    routing = tag("AcquirePositionAction", goal) if acquire else tag("AssignRouteAction", route(lane(0), goal))
    init = teleport(lane(70)) + speed(10) + tag("PrivateAction/RoutingAction", routing)
    x, y, facing, _ = track(init, road=JUNCTION, ego=teleport(lane(2)) + speed(1))[-1]
    assert math.cos(facing - heading) == pytest.approx(1)
    assert (y * math.cos(heading) - (x - 100) * math.sin(heading)) == pytest.approx(-1.75, abs=0.01)


def test_the_agent_drives_the_egos_route_to_its_end():
    ego = (
        teleport(lane(75))
        + speed(6)
        + tag("PrivateAction/RoutingAction/AssignRouteAction", route(lane(0), lane(75, 1, 3)))
    )
    run = jaywalk.run(write(teleport(lane(2)), ego=ego, road=JUNCTION), stack="ideal", agent="cruise")
    x, y, heading = run.episode.recording.ego[-1, :3]
    assert (run.outcome.ending, x, heading) == (
        "goal",
        pytest.approx(101.75, abs=0.15),
        pytest.approx(math.pi / 2, abs=0.05),
    )
    assert 20 < y < 25


def test_a_clothoid_matches_an_independent_one(track):
    shape = tag("Clothoid", world(100, 0, 0.2), curvature=0.01, curvaturePrime=0.002, length=60)
    moved, reference = track(follow(shape) + speed(5)), Clothoid.StandardParams(100, 0, 0.2, 0.01, 0.002, 60)
    for step in (0, 30, 80):
        assert moved[step, :3] == pytest.approx(
            [f(step / 2) for f in (reference.X, reference.Y, reference.Theta)], abs=3e-3
        )


def test_a_spline_without_a_start_begins_where_the_car_is_then(track):
    arc = tag("ClothoidSpline/ClothoidSplineSegment", curvatureStart=0.05, curvatureEnd=0.05, length=10 * math.pi)
    moved = track(AHEAD, event(follow(arc), when=at_time(1.25)))
    assert np.hypot(moved[13:70, 0] - 106.25, moved[13:70, 1] - 18.25) == pytest.approx(20, abs=5e-3)


def test_nurbs_draws_a_circle(track):
    controls = (
        tag("ControlPoint", world(x, y), weight=w) for x, y, w in ((100, 0, 1), (140, 0, math.sqrt(0.5)), (140, 40, 1))
    )
    moved = track(
        follow(tag("Nurbs", *controls, *(tag("Knot", value=k) for k in (0, 0, 0, 1, 1, 1)), order=3)) + speed(5)
    )
    assert np.hypot(moved[:, 0] - 100, moved[:, 1] - 40) == pytest.approx(40, abs=5e-3)


@pytest.mark.parametrize(("domain", "x"), [("relative", 105), ("absolute", 110)])
def test_a_timed_polyline(track, domain, x):
    timing = tag("Timing", domainAbsoluteRelative=domain, scale=2, offset=1)
    moved = track(teleport(world(100, 0)), event(follow(polyline((100, 0, 0), (120, 0, 2)), timing), when=at_time(1)))
    assert moved[30, [0, 3]] == pytest.approx((x, 5), abs=1e-5)


def test_a_trajectory_may_be_taken_up_part_way(track):
    assert track(follow(polyline((100, 0), (100, 10), (160, 10)), initialDistanceOffset=4) + speed(2))[
        [0, 80], :2
    ] == pytest.approx(np.array([(100, 4), (110, 10)]))


@pytest.mark.parametrize(
    ("action", "speeds"),
    [
        (speed(9), (9, 9)),
        (speed(9, "linear", "time", 4), (6, 9)),
        (speed(1, "linear", "rate", -1), (4, 1)),
        (speed(15, "linear", "distance", 50), (7, 15)),
        (speed(9, "sinusoidal", "time", 2), (7, 9)),
        (
            speed(
                tag("RelativeTargetSpeed", entityRef="Ego", value=1.2, speedTargetValueType="factor", continuous=False)
            ),
            (12, 12),
        ),
        (
            speed(tag("RelativeTargetSpeed", entityRef="Ego", value=-3, speedTargetValueType="delta", continuous=True)),
            (7, 7),
        ),
        (
            tag(
                "PrivateAction/LongitudinalAction/SpeedProfileAction",
                tag("SpeedProfileEntry", speed=9, time=2),
                tag("SpeedProfileEntry", speed=2, time=1),
                followingMode="position",
            ),
            (7, 2),
        ),
    ],
)
def test_speed_actions(track, action, speeds):
    assert track(AHEAD, event(action, when=at_time(1)))[[20, 70], 3] == pytest.approx(speeds, abs=1e-5)


def lane_change(target, **more):
    dynamics = tag("LaneChangeActionDynamics", dynamicsShape="cubic", dynamicsDimension="time", value=3)
    return tag("PrivateAction/LateralAction/LaneChangeAction", dynamics, tag("LaneChangeTarget", target), **more)


def lane_offset(value):
    dynamics = tag("LaneOffsetActionDynamics", dynamicsShape="sinusoidal", maxLateralAcc=math.pi**2 / 18)
    target = tag("LaneOffsetTarget/AbsoluteTargetLaneOffset", value=value)
    return tag("PrivateAction/LateralAction/LaneOffsetAction", dynamics, target, continuous=False)


@pytest.mark.parametrize(
    ("action", "y"),
    [
        (lane_change(tag("AbsoluteTargetLane", value=-2), targetLaneOffset=0.3), -4.95),
        (lane_change(tag("RelativeTargetLane", entityRef="Ego", value=0)), -5.25),
        (lane_change(tag("RelativeTargetLane", entityRef="Car", value=1)), 1.75),
        (lane_offset(1), -0.75),
    ],
)
def test_lateral_actions(track, action, y):
    assert track(AHEAD, event(action, when=at_time(1)))[[10, 25, 40], 1] == pytest.approx(
        (-1.75, (y - 1.75) / 2, y), abs=1e-6
    )


def gap_below(value, **more):
    attributes = {"entityRef": "Car", "freespace": True, "rule": "lessThan", "relativeDistanceType": "longitudinal"}
    return by_entity("Ego", tag(more.pop("kind", "RelativeDistanceCondition"), value=value, **attributes | more))


def state(kind, name, value):
    test = tag("StoryboardElementStateCondition", storyboardElementType=kind, storyboardElementRef=name, state=value)
    return condition(tag("ByValueCondition", test))


@pytest.mark.parametrize(
    ("when", "moment"),
    [
        (at_time(0, edge="rising", delay=1.25), 1.25),
        (gap_below(60), 3.2),
        (gap_below(60, freespace=False, coordinateSystem="road"), 4),
        (gap_below(5.5, kind="TimeHeadwayCondition"), 4.2),
        (by_entity("Ego", tag("TraveledDistanceCondition", value=33.3)), 3.33),
        (by_entity("Car", tag("ReachPositionCondition", lane(120), tolerance=1)), 3.8),
        (by_entity("Car", tag("SpeedCondition", value=4, rule="greaterThan"), edge="rising"), None),
        (by_entity("Car", tag("CollisionCondition", tag("ByType", type="vehicle"))), None),
        (state("event", "m::first", "endTransition"), 2.5),
        (state("action", "first action", "completeState"), 2.5),
    ],
)
def test_triggers(track, when, sim_step):
    first = event(lane_offset(0), when=at_time(2.5), name="first")
    moved = track(AHEAD, first, event(speed(0), when=when))
    assert (moved[-1, 0] - 100) / 5 == pytest.approx(sim_step or 8, abs=1e-3)


def test_parameters_change_and_are_checked(track):
    change = tag("GlobalAction/ParameterAction", tag("ModifyAction/Rule/AddValue", value=2), parameterRef="count")
    check = condition(tag("ByValueCondition/ParameterCondition", parameterRef="count", rule="greaterThan", value=2.5))
    events = event(change, when=at_time(2), name="add"), event(speed(0), when=check)
    assert track(AHEAD, *events, parameters=declare(count=1))[-1, 0] == pytest.approx(110)
    assert track(AHEAD, *events, parameters=declare(count=1), set={"count": 3})[-1, 0] == pytest.approx(100)


def test_entities_come_and_go(track):
    def entity(change):
        return tag("GlobalAction/EntityAction", change, entityRef="Car")

    events = (
        event(entity(tag("AddEntityAction", lane(200))), when=at_time(2), name="add"),
        event(entity(tag("DeleteEntityAction")), when=at_time(5)),
    )
    x = track(speed(5), *events)[:, 0]
    assert min(x[10], x[60]) > 1e6 and x[30] == pytest.approx(205)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("$a", 3),
        ("${-$a * (2 + $pi) / 4}", -9),
        ("${pow($a, 2) + sqrt(16) - 7 % 4}", 10),
        ("${-7 % 4 + round(2.5) + floor(-0.5) + ceil(0.2) + sign(-$a)}", -1),
        ("${atan(1) * 4 - pi + max($a, $in)}", 5),
        ("${not $flag or false and true}", False),
        ("plain $a", "plain $a"),
    ],
)
def test_expressions(text, value):
    assert resolve(text, {"a": 3.0, "pi": 10.0, "in": "5", "flag": True}) == value


@pytest.mark.parametrize(
    "text", ["${__import__('os').getcwd()}", "${$a.real}", "${[1]*9}", "${9**9**9}", "${1/0}", "${$b}", "${1 +"]
)
def test_expressions_run_no_code(text):
    with pytest.raises(jaywalk.InputError):
        resolve(text, {"a": 3.0})


def catalog(*entries):
    Path("catalogs").mkdir(exist_ok=True)
    Path("catalogs/any name.xosc").write_text(document(tag("Catalog", *entries, name="Things")))


def test_catalog_entries_take_parameters():
    catalog(
        vehicle("van")
        .replace("<BoundingBox>", declare(long=5.0) + "<BoundingBox>")
        .replace('length="4"', 'length="$long"')
    )
    assigned = tag("ParameterAssignments/ParameterAssignment", parameterRef="long", value="${2 * $half}")
    path = write(
        AHEAD, car=tag("CatalogReference", assigned, catalogName="Things", entryName="v"), parameters=declare(half=3.0)
    )
    car = jaywalk.load_scenario(path, set={"half": 3.5}).actors["Car"]
    assert (car.kind, car.size[0]) == ("van", 7)


def test_environment():
    sky = (
        tag("Sun", azimuth=0, elevation=-0.5),
        tag("Fog", visualRange=60),
        tag("Precipitation", precipitationType="rain", precipitationIntensity=12.5),
    )
    environment = tag("Environment", tag("Weather", *sky), tag("RoadCondition", frictionScaleFactor=0.5), name="e")
    path = write(AHEAD)
    path.write_text(
        path.read_text().replace("<Actions>", "<Actions>" + tag("GlobalAction/EnvironmentAction", environment))
    )
    weather = jaywalk.load_scenario(path).weather
    assert (weather.light, weather.fog, weather.rain, weather.friction) == ("night", 0.5, 0.5, pytest.approx(0.45))


def distribution(*children):
    write(teleport(lane("$far", -2)) + speed("$pace"), parameters=declare(far=100.0, pace=0.0))
    Path("runs.xosc").write_text(
        document(tag("ParameterValueDistribution", tag("ScenarioFile", filepath="test.xosc"), *children))
    )
    return Path("runs.xosc")


def test_a_distribution_is_a_suite(cli, standard):
    far = tag("DistributionRange", tag("Range", lowerLimit=40, upperLimit=40.3), stepWidth=0.1)
    pace = tag("DistributionSet", tag("Element", value=0), tag("Element", value="${$far / 2}"))
    axes = (
        tag("DeterministicSingleParameterDistribution", each, parameterName=n)
        for n, each in (("far", far), ("pace", pace))
    )
    standard.validate(path := distribution(tag("Deterministic", *axes)))
    code, found, _ = cli("study", path, "--seeds", 1, "--stack", "ideal", "--agent", "cruise", "--no-report", "--json")
    assert (code, found["planned"], found["collision_rate"]["count"]) == (0, 8, 4)
    code, _, message = cli("run", path)
    assert code == 2 and "a suite of 8 runs" in message


def test_a_stochastic_distribution_keeps_its_shape_and_its_seed():
    far = tag("NormalDistribution", tag("Range", lowerLimit=100, upperLimit=999), expectedValue=100, variance=25)
    pace = tag("ProbabilityDistributionSet", tag("Element", value=1, weight=3), tag("Element", value=2, weight=1))
    axes = (tag("StochasticDistribution", each, parameterName=n) for n, each in (("far", far), ("pace", pace)))
    path = distribution(tag("Stochastic", *axes, numberOfTestRuns=2000, randomSeed=4))
    first, again = ([suite_item.settings for suite_item in load_suite(path).items] for _ in range(2))
    assert first == again
    assert np.mean([run["far"] for run in first]) == pytest.approx(100 + 5 * math.sqrt(2 / math.pi), abs=0.25)
    assert np.mean([run["pace"] == "1" for run in first]) == pytest.approx(0.75, abs=0.03)


@pytest.mark.parametrize(
    ("parts", "element", "words"),
    [
        (
            (AHEAD, event(tag("PrivateAction/LateralAction/LateralDistanceAction"))),
            "LateralDistanceAction",
            "not supported",
        ),
        ((AHEAD, event(tag("GlobalAction/TrafficAction"))), "TrafficAction", "not supported"),
        ((AHEAD, event(tag("UserDefinedAction/CustomCommandAction"))), "CustomCommandAction", "not supported"),
        ((AHEAD, event(speed(1), when=by_entity("Car", tag("OffroadCondition")))), "OffroadCondition", "not supported"),
        ((AHEAD.replace("<SpeedActionTarget>", "<Jerk/>\n<SpeedActionTarget>"),), "Jerk", "not supported"),
        ((teleport(tag("Position/GeoPosition")),), "GeoPosition", "not supported"),
        ((AHEAD, event(teleport(relative("Lane", ds=5, dLane=1)))), "RelativeLanePosition", "may have moved"),
        ((teleport(lane(100)) + speed(-1),), "AbsoluteTargetSpeed", "backwards"),
        ((teleport(lane(100, -7)),), "LanePosition", "no lane -7"),
        ((teleport(lane(900)),), "LanePosition", "600 m long"),
        ((teleport(lane("1,5")),), "LanePosition", "'1,5' is not a number"),
        ((teleport(lane("$fra")),), "LanePosition", "unknown parameter 'fra'"),
        ((teleport(relative("Object", dx=1, dy=1).replace("Ego", "Car")),), "TeleportAction", "relative to itself"),
        ((AHEAD, event(speed(200, "linear", "time", 1))), "SpeedAction", "kph should be less than or equal to 250"),
        (
            (AHEAD, event(speed(1), when=state("event", "x", "runningState"))),
            "StoryboardElementStateCondition",
            "no event 'x'",
        ),
    ],
)
def test_what_cannot_be_played_is_refused_at_its_line(cli, parts, element, words):
    path = write(*parts)
    code, _, message = cli("run", path, "--stack", "ideal")
    assert code == 2 and words in message
    line = int(message.split("test.xosc, line ")[1].split(":")[0])
    assert f"<{element}>" in message and f"<{element}" in path.read_text().splitlines()[line - 1]


def test_what_is_ignored_is_listed(cli):
    light = tag("PrivateAction/AppearanceAction/LightStateAction")
    path = write(AHEAD + light, event(speed(0, "linear", "time", 1)), actor="Ego")
    notes = cli("run", path, "--stack", "ideal", "--json", "--out", "run")[1]["notes"]
    assert [note.split("<")[1].split(">")[0] for note in notes] == ["AppearanceAction", "SpeedAction"]
    assert "&lt;AppearanceAction&gt; is ignored" in Path("run/report.html").read_text()


def test_a_value_outside_its_constraints_is_refused():
    limit = tag("ConstraintGroup/ValueConstraint", rule="lessThan", value=200)
    path = write(
        teleport(lane("$far")),
        parameters=declare(far=100.0).replace("/>", f">{limit}</ParameterDeclaration>"),
    )
    with pytest.raises(jaywalk.InputError, match="far must be < 200, not 250"):
        jaywalk.load_scenario(path, set={"far": 250})


def test_bombs_and_large_files_are_refused():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    good = write(AHEAD).read_text()
    itself = tag(
        "Position/TrajectoryPosition", tag("TrajectoryRef/CatalogReference", catalogName="Things", entryName="t"), s=0
    )
    catalog(tag("Trajectory", tag("Shape/Polyline", tag("Vertex", itself) * 2), name="t", closed=False))
    for text, words in (
        (good.replace("?>", f'?><!DOCTYPE x [<!ENTITY e0 "a">{entities}]>').replace('"test"', '"&e12;"'), "entities"),
        (
            good.replace("?>", '?><!DOCTYPE x [<!ENTITY e SYSTEM "road.xodr">]>').replace("<Init>", "<Init>&e;"),
            "entities",
        ),
        (good + " " * 20_000_000, "limit of 20 MB"),
        (good.replace(lane(100), itself), "20 deep"),
        (good.replace('revMajor="1"', 'revMajor="2"'), "reads 1.0 to 1.3"),
        (good[:-40], "broken XML"),
    ):
        Path("bad.xosc").write_text(text)
        with pytest.raises(jaywalk.InputError, match=words):
            jaywalk.load_scenario("bad.xosc")


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("UTF-8", "UTF-16").encode("utf-16"),
        lambda text: ("\n\n" + text.replace("<OpenSCENARIO", '<OpenSCENARIO xmlns="urn:x"')).encode(),
        lambda text: text.replace("road.xodr", ".\\road.xodr").replace('"step"', '"Step"').encode(),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(saved):
    clean = write(AHEAD)
    Path("Straße 1.XOSC").write_bytes(saved(clean.read_text()))
    assert jaywalk.load_scenario("Straße 1.XOSC") == jaywalk.load_scenario(clean)


def test_every_door_takes_a_file_and_a_run_folder_needs_it_no_more(cli):
    path = write(teleport(lane(70, -2)) + speed(8), event(speed(0, "linear", "rate", 8), when=at_time(0.5)))
    code, run, _ = cli(
        "run", path, "--stack", "ideal", "--agent", "aeb", "--fault", "latency.delay=1", "--out", "run", "--json"
    )
    assert (code, run["outcome"]["collided"]) == (0, True)
    assert cli("convert", path, "same.yaml")[0] == 0
    assert jaywalk.run("same.yaml", stack="ideal", agent="aeb", faults={"latency.delay": 1}).digest == run["digest"]
    sweep = jaywalk.sweep(path, {"latency.delay": [0, 1]}, seeds=1, stack="ideal", agent="aeb", report=False)
    assert [point.collision_rate.count for point in sweep.points] == [0, 1]
    path.unlink()
    shutil.move("road.xodr", "elsewhere")
    assert cli("explain", "run", "--no-report", "--json")[1]["cause"] == "latency"
    assert json.loads(Path("run/manifest.json").read_text())["scenario"] == "test"
