"""Mistakes and honest weaknesses, as changes to a stage's output. benchmarks/own_stacks/doctor.py uses them too.

A change takes the stage's answers and contexts so far, the newest last, and returns the changed newest answer.
"""

import numpy as np

from jaywalk import FORECAST_TIMES, to_ego, to_world
from jaywalk.core.concatenation import stack_rows

MIRROR = np.array([1.0, -1.0])


def applied(change, answers, contexts):
    return [change(answers[: step + 1], contexts[: step + 1]) for step in range(len(answers))]


def column(name, convert):
    def change(answers, contexts):
        values = getattr(answers[-1], name)
        return answers[-1] if values is None else answers[-1].replace(**{name: convert(values, contexts[-1].ego)})

    return change


def rotated(vectors, angle):
    return vectors @ np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])


def in_ego_frame(convert):
    return lambda points, ego: to_world(convert(to_ego(points, ego)), ego)


def stale(frame_age, pose_age):
    def change(answers, contexts):
        seen, posed = (max(len(answers) - 1 - age, 0) for age in (frame_age, pose_age))
        move = column("position", lambda p, _: to_world(to_ego(p, contexts[seen].ego), contexts[posed].ego))
        return move([answers[seen]], contexts)

    return change


def both(first, second):
    return lambda answers, contexts: second([first(answers, contexts)], contexts)


def ego_velocity(ego):
    return rotated(np.array([ego.speed, 0.0]), ego.heading)


def as_twist(convert):
    """Take a velocity for one along each object's own axes."""

    def change(answers, contexts):
        tracks = answers[-1]
        turned = [*map(rotated, convert(tracks.velocity, contexts[-1].ego), tracks.heading)]
        return tracks.replace(velocity=np.reshape(turned, (-1, 2)))

    return change


def from_start(convert):
    def paths(given, ego):
        start = 2 * given[:, :, :1] - given[:, :, 1:2]
        return convert(start, given - start, ego)

    return paths


def corner_and_size(boxes):
    return np.hstack([boxes[:, :2], boxes[:, 2:] - boxes[:, :2]])


def centre_and_size(boxes):
    return np.hstack([(boxes[:, :2] + boxes[:, 2:]) / 2, boxes[:, 2:] - boxes[:, :2]])


PIXELS = np.array([640, 320, 640, 320])
# By column, each mistake's conversion, and the words that must be in its verdict.
_CONVERSIONS = {
    "position": {
        "mirrored in the ego frame": (in_ego_frame(lambda p: p * MIRROR), "y is mirrored in the ego"),
        "mirrored in the world": (lambda p, ego: p * MIRROR, "y is mirrored in the world"),
        "swapped in the ego frame": (in_ego_frame(lambda p: p[:, ::-1]), "swapped in the ego"),
        "swapped in the world": (lambda p, ego: p[:, ::-1], "swapped in the world"),
        "camera axes": (in_ego_frame(lambda p: (p * MIRROR)[:, ::-1]), "camera's axes"),
        "optical axes": (in_ego_frame(lambda p: np.c_[-p[:, 1], np.full(len(p), 0.7)]), "camera's axes"),
        "ego frame": (to_ego, "in the ego frame, not"),
        "transformed twice": (to_world, "twice"),
        "transformed backwards": (lambda p, ego: to_ego(to_ego(p, ego), ego), "taken for the world's"),
        "not shifted": (lambda p, ego: p - ego[:2], "not shifted"),
        "not rotated": (lambda p, ego: to_ego(p, ego) + ego[:2], "not rotated"),
        "rear axle": (in_ego_frame(lambda p: p + (1.349, 0)), "origin is the rear axle"),
        "front bumper": (in_ego_frame(lambda p: p - (2.179, 0)), "origin is the front bumper"),
        "centimetres": (lambda p, ego: 100 * p, "centimetres"),
        "millimetres": (in_ego_frame(lambda p: 1000 * p), "millimetres"),
        "feet": (in_ego_frame(lambda p: p / 0.3048), "feet"),
        "Unreal": (lambda p, ego: 100 * p * MIRROR, "centimetres", "y is mirrored"),
        "ego frame, mirrored": (lambda p, ego: to_ego(p, ego) * MIRROR, "in the ego frame, not", "y is mirrored"),
        "ego frame, rear axle": (lambda p, ego: to_ego(p, ego) + (1.349, 0), "in the ego frame, not", "rear axle"),
        "another map": (lambda p, ego: p + (31.0, -12.0), "far from every object"),
        "yaw of 40 degrees": (in_ego_frame(lambda p: rotated(p, 0.7)), "far from every object"),
        "twice as far": (in_ego_frame(lambda p: 2 * p), "far from every object"),
    },
    "velocity": {
        "km/h": (lambda v, ego: 3.6 * v, "km/h"),
        "per step": (lambda v, ego: 0.1 * v, "per step"),
        "relative": (lambda v, ego: v - ego_velocity(ego), "relative to the ego"),
        "ego frame": (lambda v, ego: rotated(v, -ego.heading), "in the ego frame. Rotate"),
        "radar": (lambda v, ego: rotated(v - ego_velocity(ego), -ego.heading), "relative to", "in the ego frame"),
        "mirrored": (lambda v, ego: v * MIRROR, "y is mirrored in the world"),
        "own frame": (lambda v, ego: np.linalg.norm(v, axis=1, keepdims=True) * (1, 0), "object's own frame"),
        "askew": (lambda v, ego: np.where(v[:, :1] > 0, rotated(v, 1.3), rotated(v, -1.3)), "far from the true motion"),
        "mirrored km/h": (lambda v, ego: 3.6 * v * MIRROR, "y is mirrored", "km/h"),
    },
    "heading": {
        "degrees": (lambda h, ego: np.degrees(h), "degrees"),
        "mirrored": (lambda h, ego: -h, "mirrored"),
        "relative": (lambda h, ego: h - ego.heading, "relative to the ego"),
        "CARLA's yaw": (lambda h, ego: -np.degrees(h), "degrees", "mirrored"),
    },
    "size": {
        "swapped": (lambda s, ego: s[:, [1, 0, 2]], "length and width are swapped"),
        "halved": (lambda s, ego: s / 2, "half extents"),
    },
    "paths": {
        "relative": (from_start(lambda start, way, ego: way), "relative to the track"),
        "ego frame": (to_ego, "in the ego frame, not"),
        "mirrored": (lambda p, ego: p * MIRROR, "y is mirrored in the world"),
        "motion mirrored": (from_start(lambda start, way, ego: start + way * MIRROR), "y is mirrored"),
        "10 Hz": (from_start(lambda start, way, ego: start + way / 2), "0.10 s apart"),
        "2 Hz": (from_start(lambda start, way, ego: start + way * 2.5), "another time base"),
        "from 0 s": (from_start(lambda start, way, ego: start + way * (1 - 0.2 / FORECAST_TIMES[:, None])), "at 0 s"),
    },
    "image_box": {
        "normalised": (lambda b, ego: b / PIXELS, "normalised"),
        "COCO": (lambda b, ego: corner_and_size(b), "x, y, width and height"),
        "YOLO": (lambda b, ego: centre_and_size(b) / PIXELS, "normalised", "the centre, width"),
    },
}
MISTAKES = {
    f"{name}: {mistake}": (name, column(name, convert), words)
    for name, conversions in _CONVERSIONS.items()
    for mistake, (convert, *words) in conversions.items()
} | {
    "velocity: twist along the map": ("velocity", as_twist(lambda v, ego: v), ["along the world's axes"]),
    "velocity: radar's twist": (
        "velocity",
        as_twist(_CONVERSIONS["velocity"]["radar"][0]),
        ["along the ego's axes", "relative to"],
    ),
    "position: old output": ("position", stale(2, 2), ["the output is 2 steps"]),
    "position: last output": ("position", stale(1, 1), ["the output is 1 step"]),
    "position: old frame": ("position", stale(1, 0), ["the sensor data is 1 step"]),
    "position: very old frame": ("position", stale(5, 0), ["the sensor data is 5 steps"]),
    "position: old pose": ("position", stale(0, 2), ["the ego pose is 2 steps"]),
    "position: old and mirrored": (
        "position",
        both(stale(3, 3), column("position", lambda p, ego: p * MIRROR)),
        ["y is mirrored", "3 steps"],
    ),
}
"""By name: the column that a mistake spoils, the change, and the words that must be in its verdict."""


def random(spoil):
    return lambda answers, contexts: spoil(answers[-1], np.random.default_rng(len(answers)), contexts[-1].ego)


def noisy(metres):
    def spoil(tracks, rng, ego):
        position, velocity = rng.normal([tracks.position, tracks.velocity], metres)
        return tracks.replace(position=position, velocity=velocity, heading=rng.normal(tracks.heading, metres / 4))

    return random(spoil)


def with_ghosts(tracks, rng, ego):
    places = to_world(rng.uniform((3, -10), (45, 10), (len(tracks), 2)), ego)
    return stack_rows([tracks, tracks.replace(id=tracks.id + 10**6, position=places)])


def smoothed(answers, contexts):
    """Average each track's last five positions, which lags by two steps."""
    history = stack_rows(answers[-5:])
    means = [history.position[history.id == each].mean(axis=0) for each in answers[-1].id]
    return answers[-1].replace(position=np.reshape(means, (-1, 2)))


def nearest_points(answers, contexts):
    """Report only cars, each at the point of its box that is nearest to the ego."""
    cars = answers[-1].select(answers[-1].category == 3)
    offsets = [
        rotated(rotated(contexts[-1].ego[:2] - centre, -heading).clip(-size[:2] / 2, size[:2] / 2), heading)
        for centre, heading, size in zip(cars.position, cars.heading, cars.size, strict=True)
    ]
    return cars.replace(position=cars.position + np.reshape(offsets, (-1, 2)))


def smoothed_noise(answers, contexts):
    """Lag by two steps, with noise that another drive does not share."""
    tracks = smoothed(answers, contexts)
    rng = np.random.default_rng(int(np.abs(tracks.position).sum() * 1e6))
    return tracks.replace(position=rng.normal(tracks.position, 0.02))


WEAKNESSES = {
    "exact": lambda answers, contexts: answers[-1],
    "noise of 0.2 m": noisy(0.2),
    "noise of 0.8 m": noisy(0.8),
    "half false": random(with_ghosts),
    "misses most": random(lambda tracks, rng, ego: tracks.select(rng.random(len(tracks)) < 0.25)),
    "cars only": lambda answers, contexts: answers[-1].select(answers[-1].category == 3),
    "range 12 % short": column("position", in_ego_frame(lambda p: 0.88 * p)),
    "range 1 m long": column("position", in_ego_frame(lambda p: p + p / np.linalg.norm(p, axis=1, keepdims=True))),
    "no heading": column("heading", lambda heading, ego: 0 * heading),
    "one size for all": column("size", lambda size, ego: np.broadcast_to([4.4, 1.8, 1.5], size.shape)),
    "smoothed": smoothed,
    "smoothed, noisy": smoothed_noise,
    "cars' near sides": nearest_points,
}
