"""Pairs detections with tracks."""

import math
from typing import Any

import numpy as np

from jaywalk.core.arrays import Array, Floats, Ints
from jaywalk.core.assignment import greedy_choice
from jaywalk.core.jit import kernel, tight_kernel
from jaywalk.perception.pc3t.state import CAR, HEAVY, PEDESTRIAN, SPEED_ALONG, Measured, growth


@tight_kernel
def _cost(track: Any, mean: Floats, look: Floats, found: Measured, row: int, rules: Any) -> float:
    """Geometry, appearance and motion costs. A cost above 1, after scaling by the confidence, is no match."""
    category = track.category
    # A sliver of a vehicle passes for a person, but its centre is not the vehicle's.
    lighter, heavier = min(found.category[row], category), max(found.category[row], category)
    if lighter == PEDESTRIAN and CAR <= heavier <= HEAVY and not rules.paper:
        return np.inf
    grown_x, grown_y = growth(track, found, row, rules)
    dx, dy = found.position[row, 0] - grown_x - mean[0], found.position[row, 1] - grown_y - mean[1]
    slack = (rules.search_radius + 0.1 * track.size[0]) ** 2
    xx = 6 * found.covariance[row, 0, 0] + slack
    xy = 6 * found.covariance[row, 0, 1]
    yy = 6 * found.covariance[row, 1, 1] + slack
    if rules.paper:
        xx, xy, yy = slack, 0.0, slack
    if track.hits == 1:
        # Its speed is not known yet.
        reach = (2.5 * SPEED_ALONG[category] * track.unseen) ** 2
        cos, sin = math.cos(track.heading), math.sin(track.heading)
        ahead, around = reach * (1.0 - rules.sideways), reach * rules.sideways
        xx, xy, yy = xx + around + ahead * cos * cos, xy + ahead * cos * sin, yy + around + ahead * sin * sin
    cost = math.sqrt((dx * dx * yy - 2 * dx * dy * xy + dy * dy * xx) / (xx * yy - xy * xy))
    if track.confidence * cost > 1.0:
        return np.inf
    for axis in range(3):
        cost += (
            rules.size_weight
            * abs(found.size[row, axis] - track.size[axis])
            / (found.size[row, axis] + track.size[axis] + 1e-9)
        )
    if track.size[0] > 1.5 * track.size[1]:
        cost += rules.heading_weight * abs(math.sin(found.heading[row] - track.heading))
    cost += rules.category_weight * (found.category[row] != category)
    if len(look):
        likeness = 0.0
        for index in range(len(look)):
            likeness += look[index] * found.embedding[row, index]
        cost += rules.appearance_weight * (1.0 - likeness)
    if track.hits > 1:
        vx = (found.position[row, 0] - track.seen_at[0]) / track.unseen
        vy = (found.position[row, 1] - track.seen_at[1]) / track.unseen
        change, speeds = math.hypot(vx - mean[2], vy - mean[3]), math.hypot(vx, vy) * math.hypot(mean[2], mean[3])
        cost += rules.speed_weight * change / (change + SPEED_ALONG[category])
        cost += rules.direction_weight * (speeds - vx * mean[2] - vy * mean[3]) / (2 * speeds + 1.0)
    return float(track.confidence * cost)


@kernel
def associate(tracks: Array, means: Floats, looks: Floats, found: Measured, rules: Any) -> Ints:
    """(N,) each detection's track, or `UNPAIRED`. A track looks only at those near it along the scene's longer side."""
    count = len(found.key)
    if not count:
        return np.empty(0, np.int64)
    axis = int(np.ptp(found.position[:, 1]) > np.ptp(found.position[:, 0]))
    order = np.argsort(found.position[:, axis])
    places = found.position[order, axis]
    blur = 2.5 * np.sqrt(found.covariance[:, 0, 0] + found.covariance[:, 1, 1]) + rules.search_radius
    most_blur, largest = blur.max(), found.size[:, 0].max() + found.size[:, 1].max()
    rows, columns, costs = [0][:0], [0][:0], [0.0][:0]
    for i in range(len(tracks)):
        track = tracks[i]
        doubt = 0.1 * track.size[0] + 2.5 * SPEED_ALONG[track.category] * track.unseen * (track.hits == 1)
        window = (most_blur + doubt) / track.confidence + largest + track.size[0] + track.size[1]
        for index in range(np.searchsorted(places, means[i, axis] - window), count):
            if places[index] > means[i, axis] + window:
                break
            row = order[index]
            regrown = abs(found.size[row, 0] - track.size[0]) + abs(found.size[row, 1] - track.size[1])
            reach = (blur[row] + doubt) / track.confidence + regrown
            if max(abs(found.position[row, 0] - means[i, 0]), abs(found.position[row, 1] - means[i, 1])) >= reach:
                continue
            scaled = _cost(track, means[i], looks[i], found, row, rules)
            if scaled <= 1.0:
                # Low confidence widens the search, but must not let a lost track take a followed object.
                later = (1.0 - track.confidence) + 0.2 * (track.hits == 1) - rules.score_weight * found.score[row]
                rows.append(row)
                columns.append(i)
                costs.append(scaled + later * (not rules.paper))
    return greedy_choice(np.array(rows), np.array(columns), np.array(costs), count, len(tracks))
