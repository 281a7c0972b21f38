"""Shortest paths, and routes along the lane links of an OpenDRIVE network."""

import math
from pathlib import Path

import pytest

from jaywalk.scenarios.roads.lane_links import LaneSegment, points_along, shortest_route, straight_on
from jaywalk.scenarios.roads.layouts import RoadSpec
from jaywalk.scenarios.roads.network import RoadPoint
from jaywalk.scenarios.roads.opendrive import read_map
from jaywalk.scenarios.roads.opendrive_export import to_opendrive
from jaywalk.scenarios.roads.shortest_paths import Edge, ShortestPaths


def paths_from_a(**edges):
    return ShortestPaths("a", lambda node: [Edge(*edge) for edge in edges.get(node, ())])


def test_the_shortest_path_counts_penalties_and_keeps_parallel_edges_apart():
    paths = paths_from_a(a=[("long", "b", 5), ("short", "b", 2), ("direct", "c", 1, 40)], b=[("on", "c", 3)])
    assert (paths.cost("c"), paths.lanes_before("c")) == (5, ["short", "on"])
    assert (paths.cost("a"), paths.lanes_before("a"), paths.cost("z")) == (0, [], math.inf)


def test_of_equally_short_paths_the_one_whose_last_edge_starts_earlier_wins():
    paths = paths_from_a(a=[("ab", "b", 3), ("ac", "c", 1)], b=[("bd", "d", 1)], c=[("cd", "d", 3)])
    assert paths.lanes_before("d") == ["ac", "cd"]


def test_dead_ends_and_loops_of_zero_length():
    assert paths_from_a().costs == {"a": 0}
    paths = paths_from_a(a=[("ab", "b", 0)], b=[("ba", "a", 0), ("bc", "c", 0)], c=[("cb", "b", 0)])
    assert paths.lanes_before("c") == ["ab", "bc"]


@pytest.fixture
def junction():
    """A junction at (100, 0) with two lanes each way, and the outer lane of the arm that starts at the origin."""
    Path("road.xodr").write_text(to_opendrive(RoadSpec(kind="junction", length=200, lanes=2)))
    network = read_map(Path("road.xodr")).network
    return network, LaneSegment.to_section_end(network.roads["0"], 0, -2, True, 10.0)


def test_a_route_changes_lane_for_a_left_turn(junction):
    network, first = junction
    route = shortest_route(network, first, RoadPoint(network.roads["3"], 40.0, 1.75))
    assert [(each.entry, each.lane) for each in (route[0], route[-1])] == [(-2, -1), (1, 1)]
    points = points_along(route, 0.0)
    assert [*points[0], *points[-1]] == pytest.approx([10, -5.25, 101.75, 60], abs=1e-3)


def test_no_route_leads_backwards(junction):
    network, first = junction
    assert shortest_route(network, first, RoadPoint(first.road, 5.0, -5.25)) is None


def test_without_a_route_a_lane_goes_straight_through_a_junction(junction):
    network, first = junction
    assert points_along(straight_on(network, first, 500), 0.0)[-1] == pytest.approx((200, -5.25), abs=1e-3)
