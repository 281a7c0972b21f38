"""Puts one reading of a file together, as the content of a scenario file."""

import math
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np

from jaywalk.core.geometry.polyline import Polyline
from jaywalk.scenarios.expressions import Value
from jaywalk.scenarios.openscenario.actions import places
from jaywalk.scenarios.openscenario.elements import Element, File, Reading
from jaywalk.scenarios.openscenario.entities import Entities
from jaywalk.scenarios.openscenario.environment import weather_of
from jaywalk.scenarios.openscenario.maps import find_map
from jaywalk.scenarios.openscenario.parameters import as_number, as_text
from jaywalk.scenarios.openscenario.storyboard import Storyboard
from jaywalk.scenarios.openscenario.survey import Survey, survey_of
from jaywalk.scenarios.openscenario.triggers import Spec, Triggers, Variables
from jaywalk.scenarios.openscenario.ways import Ways
from jaywalk.scenarios.roads.opendrive import MAX_BYTES, parse_opendrive
from jaywalk.scenarios.xml_files import read_limited

EXTRA_PARAMETERS = {
    "ego_kph": "the speed that the agent is to hold",
    "ego_entity": "the entity that the agent drives",
    "road_file": "the OpenDRIVE map",
}
"""What users may set beside a file's own parameters."""
_USUAL_KPH = 30.0
_OPEN_SECONDS = 120.0
"""Without a time in the stop trigger, the goal lies at most this far ahead at the ego's speed."""
_REACH = 3000.0


def header_of(root: Element) -> tuple[str, int]:
    """The description and the minor version."""
    header = root["FileHeader"]
    version = (header.whole("revMajor"), header.whole("revMinor"))
    if not (1, 0) <= version <= (1, 3):
        raise header.error(f"this is OpenSCENARIO {version[0]}.{version[1]}, and jaywalk reads 1.0 to 1.3.")
    return header.node.attributes.get("description", ""), version[1]


def _survey(root: Element, chosen: str) -> tuple[Path, Survey]:
    logic_file = root["RoadNetwork"]["LogicFile"]
    path = find_map(logic_file, chosen).resolve()
    content = read_limited(path, MAX_BYTES)
    parse_opendrive(content, str(path))
    try:
        return path, survey_of(content, str(path))
    except (TypeError, ValueError) as error:
        raise logic_file.error(f"{path} has a lane without a proper id: {error}.") from None


def _last_moment(until: Spec | None) -> float:
    """The time by which a condition is sure to have held."""
    groups = [group["checks"] for group in (until, *until["or_else"])] if until else []
    timed = (checks for checks in groups if all(c["of"] == "time" and c["rule"] in (">", ">=") for c in checks))
    return float(min((max(c["value"] + c["delay"] for c in checks) for checks in timed), default=math.inf))


def _ego(board: Storyboard, entities: Entities, given_kph: Value | None, seconds: float) -> Spec:
    entity, first_kph = entities.all[entities.ego], board.first_kph.get(entities.ego, 0.0)
    kph = max([first_kph, *board.ego_kphs])
    if given_kph is not None:
        kph, first_kph = as_number(given_kph), as_number(given_kph) if first_kph else 0.0
    elif not kph:
        kph = _USUAL_KPH
        entity.element.note(f"gets no speed, so the agent is to hold {kph:g} km/h; set ego_kph for another")
    (points, goal), vehicle = board.ego_way(), entity.as_vehicle()
    if behind := vehicle["rear_axle"] - entity.centre[0]:
        points = np.vstack([Polyline.through(points).pose(-behind)[:2], points])
    distance = min(goal - vehicle["length"] * (goal > 20), kph / 3.6 * seconds + 20)
    return {
        "kph": kph,
        "start_kph": first_kph,
        "path": points.round(6).tolist(),
        "distance": distance,
        "vehicle": vehicle,
    }


def _actor(name: str, board: Storyboard, entities: Entities, ways: Ways) -> Spec:
    entity, start, kph = entities.all[name], ways.start(name), board.first_kph.get(name, 0.0)
    actor = {"kind": entity.kind.name.lower(), "size": entity.size, "centre": entity.centre, "kph": kph}
    first, *path = places(ways.first(name).points)
    if kph or board.moved_by[name]:
        return actor | {"at": first, "path": path, "stops": False}
    return actor | {"at": {"x": start.x, "y": start.y}, "heading_deg": math.degrees(start.heading) % 360}


def read_scenario(
    file: File, settings: Mapping[str, Value], read: Callable[[Path], File]
) -> tuple[Spec, Mapping[str, Value]]:
    """The scenario, and the values of the file's parameters. `read` opens catalogs."""
    reading = Reading()
    root = reading.open(file, settings)
    extra = {name: value for name, value in settings.items() if name not in root.scope}
    (description, minor_version), storyboard = header_of(root), root["Storyboard"]
    for_carla = description.startswith("CARLA:")
    if locations := root.find("CatalogLocations"):
        reading.load_catalogs(locations, read)
    map_path, survey = _survey(root, as_text(extra.get("road_file", "")))
    entities = Entities(root["Entities"], for_carla, as_text(extra.get("ego_entity", "")))
    ways, variables = Ways(survey, entities, minor_version, for_carla, _REACH), Variables(root)
    triggers = Triggers(entities, ways.positions, variables, for_carla)
    board = Storyboard(entities, ways, variables, triggers, for_carla)
    story = board.read(storyboard)
    ways.event = storyboard
    until, ways.event = triggers.condition(storyboard.find("StopTrigger")), None
    board.link()
    if for_carla and until is None and story:
        # ScenarioRunner ends once the stories are over.
        checks = [{"of": "done", "name": each.setdefault("name", f"story {n}")} for n, each in enumerate(story)]
        until = {"checks": checks, "or_else": []}

    last_moment = _last_moment(until)
    ego = _ego(board, entities, extra.get("ego_kph"), _OPEN_SECONDS if math.isinf(last_moment) else last_moment)
    seconds = 1.5 * ego["distance"] / max(ego["kph"] / 3.6, 0.1) + 30 if math.isinf(last_moment) else last_moment + 0.2
    names = [name for name in entities.all if name != entities.ego]
    scenario = {
        "description": description,
        "duration": min(seconds, 3600.0),
        "road": {"file": str(map_path), "scenery": "open"},
        "weather": {"street_lamps": survey.has_street_lamps}
        | (weather_of(board.environments[0]) if board.environments else {}),
        "ego": ego,
        "actors": {entities.actor(name): _actor(name, board, entities, ways) for name in names},
        "story": story,
        "variables": variables.first_values,
        "until": until,
    }
    reading.account_for_the_rest()
    return scenario | {"notes": list(reading.notes)}, dict(root.scope) | extra
