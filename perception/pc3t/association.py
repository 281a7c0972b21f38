"""Pairs detections with tracks."""

import math
from typing import Any

import numpy as np

from jaywalk.core.arrays import Array, Floats, Ints
from jaywalk.core.assignment import greedy_choice
from jaywalk.core.jit import kernel, tight_kernel
from jaywalk.perception.pc3t.state import CAR, HEAVY, PEDESTRIAN, SPEED_ALONG, Measurements, centre_shift


@tight_kernel
def _cost(track: Any, mean: Floats, embedding: Floats, found: Measurements, row: int, options: Any) -> float:
    """Sum the geometry, appearance and motion costs, scaled by the confidence. A result above 1 is no match."""
    category = track.category
    # A fragment of a vehicle can look like a person, but its centre is not the vehicle's.
    lighter, heavier = min(found.category[row], category), max(found.category[row], category)
    if lighter == PEDESTRIAN and CAR <= heavier <= HEAVY and not options.paper:
        return np.inf
    grown_x, grown_y = centre_shift(track, found, row, options)
    dx, dy = found.position[row, 0] - grown_x - mean[0], found.position[row, 1] - grown_y - mean[1]
    slack = (options.search_radius + 0.1 * track.size[0]) ** 2
    xx = 6 * found.covariance[row, 0, 0] + slack
    xy = 6 * found.covariance[row, 0, 1]
    yy = 6 * found.covariance[row, 1, 1] + slack
    if options.paper:
        xx, xy, yy = slack, 0.0, slack
    if track.hits == 1:
        # Its speed is not known yet.
        reach = (2.5 * SPEED_ALONG[category] * track.unseen) ** 2
        cos, sin = math.cos(track.heading), math.sin(track.heading)
        ahead, around = reach * (1.0 - options.sideways), reach * options.sideways
        xx, xy, yy = xx + around + ahead * cos * cos, xy + ahead * cos * sin, yy + around + ahead * sin * sin
    cost = math.sqrt((dx * dx * yy - 2 * dx * dy * xy + dy * dy * xx) / (xx * yy - xy * xy))
    if track.confidence * cost > 1.0:
        return np.inf
    for axis in range(3):
        cost += (
            options.size_weight
            * abs(found.size[row, axis] - track.size[axis])
            / (found.size[row, axis] + track.size[axis] + 1e-9)
        )
    if track.size[0] > 1.5 * track.size[1]:
        cost += options.heading_weight * abs(math.sin(found.heading[row] - track.heading))
    cost += options.category_weight * (found.category[row] != category)
    if len(embedding):
        similarity = 0.0
        for index in range(len(embedding)):
            similarity += embedding[index] * found.embedding[row, index]
        cost += options.appearance_weight * (1.0 - similarity)
    if track.hits > 1:
        vx = (found.position[row, 0] - track.seen_at[0]) / track.unseen
        vy = (found.position[row, 1] - track.seen_at[1]) / track.unseen
        change, speeds = math.hypot(vx - mean[2], vy - mean[3]), math.hypot(vx, vy) * math.hypot(mean[2], mean[3])
        cost += options.speed_weight * change / (change + SPEED_ALONG[category])
        cost += options.direction_weight * (speeds - vx * mean[2] - vy * mean[3]) / (2 * speeds + 1.0)
    return float(track.confidence * cost)


@kernel
def associate(tracks: Array, means: Floats, embeddings: Floats, found: Measurements, options: Any) -> Ints:
    """Return (N,) each detection's track, or `UNPAIRED`.

    The detections are sorted along the scene's longer side, so each track is compared only with those near it.
    """
    count = len(found.key)
    if not count:
        return np.empty(0, np.int64)
    axis = int(np.ptp(found.position[:, 1]) > np.ptp(found.position[:, 0]))
    order = np.argsort(found.position[:, axis])
    coordinates = found.position[order, axis]
    sigma = 2.5 * np.sqrt(found.covariance[:, 0, 0] + found.covariance[:, 1, 1]) + options.search_radius
    max_sigma, largest = sigma.max(), found.size[:, 0].max() + found.size[:, 1].max()
    rows, columns, costs = [0][:0], [0][:0], [0.0][:0]
    for i in range(len(tracks)):
        track = tracks[i]
        extra_reach = 0.1 * track.size[0] + 2.5 * SPEED_ALONG[track.category] * track.unseen * (track.hits == 1)
        window = (max_sigma + extra_reach) / track.confidence + largest + track.size[0] + track.size[1]
        for index in range(np.searchsorted(coordinates, means[i, axis] - window), count):
            if coordinates[index] > means[i, axis] + window:
                break
            row = order[index]
            regrown = abs(found.size[row, 0] - track.size[0]) + abs(found.size[row, 1] - track.size[1])
            reach = (sigma[row] + extra_reach) / track.confidence + regrown
            if max(abs(found.position[row, 0] - means[i, 0]), abs(found.position[row, 1] - means[i, 1])) >= reach:
                continue
            scaled = _cost(track, means[i], embeddings[i], found, row, options)
            if scaled <= 1.0:
                # Low confidence widens the search, but must not let a lost track take another track's object.
                penalty = (1.0 - track.confidence) + 0.2 * (track.hits == 1) - options.score_weight * found.score[row]
                rows.append(row)
                columns.append(i)
                costs.append(scaled + penalty * (not options.paper))
    return greedy_choice(np.array(rows), np.array(columns), np.array(costs), count, len(tracks))
