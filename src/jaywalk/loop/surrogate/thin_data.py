"""Says what an episode held of which the logs behind its error model had few examples, or none."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from jaywalk.core.arrays import Bools
from jaywalk.core.models.weights import BUNDLED, model_file
from jaywalk.core.world.kinds import Kind
from jaywalk.loop.recorded.sources import MODELLED
from jaywalk.loop.recording import Recording
from jaywalk.loop.surrogate.model import BUNDLED_MODEL, IS_REAL, RANGES, REACH, ErrorModel, parse_model
from jaywalk.stack.config import Stack

FEWEST_OBJECTS = 10
"""The frames of one actor are much alike, so it is the number of different actors that counts."""
RANGE_NAMES = (
    f"under {RANGES[0]:g} m",
    *(f"{near:g} to {far:g} m" for near, far in pairwise(RANGES)),
    f"over {RANGES[-1]:g} m",
)
_BANDS_THAT_MATTER = int(np.digitize(39.0, RANGES)) + 1
_PLURALS = {Kind.CHILD: "children", Kind.BUS: "buses"}


def _thin_actors(recording: Recording, modelled: Bools, model: ErrorModel) -> Iterator[str]:
    steps, actors = np.nonzero(modelled)
    distances = np.hypot(*(recording.boxes[steps, actors, :2] - recording.ego[steps, :2]).T)
    is_reached = distances < model.limits[REACH]
    bands = np.digitize(distances[is_reached], RANGES)
    kinds = np.array([actor.kind for actor in recording.instance.actors], int)[actors[is_reached]]
    for kind in map(Kind, np.unique(kinds).tolist()):
        name, counts = _PLURALS.get(kind, f"{kind.name.lower()}s"), model.objects[kind].astype(int)
        if counts.max() < FEWEST_OBJECTS:
            yield f"{name} (at most {counts.max()} at any range)" if counts.any() else f"{name} (none)"
            continue
        for band in np.unique(bands[(kinds == kind) & (bands < _BANDS_THAT_MATTER)]):
            if counts[band] < FEWEST_OBJECTS:
                yield f"{name} at {RANGE_NAMES[band]} ({counts[band] or 'none'})"


def _conditions(recording: Recording) -> Iterator[str]:
    for weather in recording.weathers or (recording.instance.scenario.weather,):
        held = {weather.light: weather.light != "day", "rain": weather.rain > 0, "fog": weather.fog > 0}
        yield from (f"{name} (none known)" for name, holds in held.items() if holds)


def thin_data(recording: Recording, stack: Stack) -> list[str]:
    """Return a phrase, with the number of examples, for each such thing. A model of a simulated stack has none."""
    for stage in stack.components.values():
        name, modelled = stage.options.get("model"), recording.detectable
        if stage.is_recorded and recording.sources and (drive := recording.instance.scenario.drive):
            name, modelled = name or drive.error_model, recording.sources.actors == MODELLED
        elif not stage.is_modelled:
            continue
        if name and name != BUNDLED:
            model = parse_model(model_file(name, BUNDLED_MODEL).read_bytes(), name)
            if model.limits[IS_REAL]:
                return list(dict.fromkeys([*_thin_actors(recording, modelled, model), *_conditions(recording)]))
    return []


def thinnest(phrases: Iterable[str]) -> list[str]:
    """Name each thing once, with its fewest examples. The drives of one study may each have their own model."""
    fewest: dict[str, tuple[int, str]] = {}
    for phrase in phrases:
        thing, _, examples = phrase.partition(" (")
        entry = int(re.sub(r"\D", "", examples) or 0), phrase
        fewest[thing] = min(fewest.get(thing, entry), entry)
    return sorted(phrase for _, phrase in fewest.values())


def thin_data_note(phrases: Iterable[str]) -> str:
    """Return one sentence for what `thin_data` gave, or nothing if that is empty."""
    listed = ", ".join(phrases)
    return listed and f"The error model's logs had few examples of {listed}, so its errors there are extrapolated."
