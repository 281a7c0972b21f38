"""Finds the columns of a table by the names that data sets and people give them, with the units in those names."""

import math
import re
import unicodedata
from collections.abc import Collection, Sequence
from typing import NamedTuple

_NAMES = {
    "time": "time t timestamp stamp timestamps datetime utc epoch seconds sec secs",
    "nanoseconds": "nanosec nsec nsecs stampnanosec stampnsec stampnsecs",
    "frame": "frame frameid frameindex frameidx framenumber framenum frameno timestep step tick",
    "sequence": "sequence sequenceid scene sceneid scenarioid scenario caseid drive driveid logid recordingid episode",
    "id": "trackid trackingid trackuuid objectid objid actorid agentid instanceid id uuid instancetoken vehicleid "
    "track instance actor agent object entity name",
    "class": "class classname kind type category categoryname label classification cls detectionname typeid classid "
    "categoryid name",
    "is_ego": "isego issdc isav ego",
    "x": "x px tx easting east",
    "y": "y py ty northing north",
    "z": "z pz tz",
    "latitude": "latitude lat",
    "longitude": "longitude lon lng long",
    "ahead": "ahead forward xrel relx xrelative relativex longitudinal",
    "left": "left yrel rely yrelative relativey lateral",
    "heading": "heading yaw psi theta orientation headingangle yawangle rotationz rotz rz hdg rotation direction angle "
    "bearing course azimuth",
    **{f"q{axis}": f"q{axis} quat{axis} quaternion{axis} orientation{axis}" for axis in "xyzw"},
    "length": "length len l sizex dimx dimensionsx",
    "width": "width wid w sizey dimy dimensionsy",
    "height": "height h sizez dimz dimensionsz",
    "speed": "speed vel velocity v",
    "visible": "visible",
    "score": "score confidence conf probability prob existenceprobability detectionscore",
}
"""The names of each field, the likeliest first, without separators. A column goes to the first field that takes it."""
_FILLERS = "est pos position location loc center centre centroid translation world map global utm local gps gnss box "
_FILLERS += "bbox object obj agent actor vehicle pose header field coord in"

_SECONDS = {"s sec secs second seconds": 1.0, "ms msec millis milliseconds": 1e-3, "min minutes": 60.0}
_SECONDS |= {"us μs usec micros microseconds": 1e-6, "ns nanos nanoseconds": 1e-9, "days": 86400.0}
_METRES = {"m meter meters metre metres": 1.0, "cm": 0.01, "mm": 0.001, "km": 1000.0, "ft feet": 0.3048}
_RADIANS = {"rad radian radians": 1.0, "deg degree degrees °": math.pi / 180}
SECONDS, METRES, RADIANS = (
    {name: factor for names, factor in units.items() for name in names.split()}
    for units in (_SECONDS, _METRES, _RADIANS)
)
"""The SI value of each unit."""
_UNITS = {*SECONDS, *METRES, *RADIANS, "%", "percent"}
_WORD = re.compile(r"[^\W_]+|[°%]")
_REMARK = re.compile(r"[(\[/].*", re.DOTALL)


class Column(NamedTuple):
    """A column of a table that holds a known field."""

    place: int
    name: str
    """As the file has it."""
    unit: tuple[str, ...]
    """The words that follow its name, such as `deg`."""


def words(text: str) -> list[str]:
    """Return the lower-case words of a name, be it in snake case, camel case or plain."""
    return _WORD.findall(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", text)).lower())


def _spellings(name: str) -> tuple[list[str], tuple[str, ...]]:
    """Return a column's name as it is and without words such as `position`, and its unit."""
    remark = _REMARK.search(name, 1)
    parts, unit = (words(name[: remark.start()]), words(remark[0])) if remark else (words(name), [])
    if len(parts) > 1 and parts[-1] in _UNITS:
        unit.append(parts.pop())
    bare = "".join(part for part in parts if part not in _FILLERS.split())
    return ["".join(parts), bare], tuple(unit)


def find_columns(names: Sequence[str], without: Collection[str] = ()) -> dict[str, list[Column]]:
    """Return the columns that fit each field best. A field has several if their names do not tell them apart."""
    free, found = {place: _spellings(name) for place, name in enumerate(names)}, {}
    for field, known in ((field, known.split()) for field, known in _NAMES.items() if field not in without):
        ranks = {
            place: min(fits)
            for place, (spellings, _) in free.items()
            if (fits := [(known.index(each), loose) for loose, each in enumerate(spellings) if each in known])
        }
        if best := [place for place, rank in ranks.items() if rank == min(ranks.values())]:
            found[field] = [Column(place, names[place].strip(), free.pop(place)[1]) for place in best]
    # Without a length or a width beside it, `h` may as well be a heading, and `height` an altitude.
    if not {"length", "width"} & found.keys():
        found.pop("height", None)
    return found


def is_unit(text: str) -> bool:
    """Tell whether a cell holds a unit and nothing else, as in a row of units below the names."""
    return len(parts := words(text)) == 1 and parts[0] in _UNITS
