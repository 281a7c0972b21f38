"""Finds the kind of actor that a class word of a data set or a simulator stands for."""

from difflib import get_close_matches

import polars as pl

from jaywalk.logs.readers.tabular.cells import Cells
from jaywalk.logs.readers.tabular.columns import words
from jaywalk.logs.readers.tabular.values import texts

NO_OBJECT, VEHICLES = "none", ("car", "van", "bus")
_WORDS = {
    NO_OBJECT: "dontcare ignore",
    "obstacle": "obstacle unknown other misc static background construction cone trafficcone barrier barrel bollard "
    "sign pole rack debris prop movable riderless board light hazard animal dog unset",
    "child": "child kid stroller pram",
    "motorcyclist": "motorcyclist motorcycle motorbike moped scooter motor ptw",
    "adult": "adult pedestrian ped person people human walker wheelchair signaler",
    "cyclist": "cyclist bicyclist bicycle bike cycle tricycle rider wheeled escooter",
    "bus": "bus truck lorry trailer tram train heavy hgv large railed coach",
    "van": "van minivan minibus pickup ambulance",
    "car": "car vehicle veh auto automobile suv sedan taxi ego av",
}
"""The words of each kind. A class with several, as `vehicle.bicycle`, has the first kind that one of them names."""
_KINDS = {word: kind for kind, names in _WORDS.items() for word in names.split()}
_EXACT = {"adult", "car", "cyclist", "bicyclist", "motorcyclist", "rider"}
VAGUE_KINDS = {"adult": "person", "car": "vehicle", "cyclist": "bicycle", "motorcyclist": "motorcycle"}
"""What `with_kinds` calls a kind that is not certain."""
_CHOICES = "pedestrian, child, cyclist, motorcyclist, car, van, bus, truck or obstacle"


def kind_of(name: str) -> str | None:
    """Return one of `KIND_NAMES`, `NO_OBJECT` for a region that is not labelled, or None for an unknown word."""
    parts = words(name)
    if {"construction", "vehicle"} <= {*parts}:
        return "bus"
    if "human" in parts or "worker" in parts:
        parts = [*(part for part in parts if part != "construction"), "human"]
    given = {"".join(parts), *parts, *(part.removesuffix("s") for part in parts)}
    return next((kind for word, kind in _KINDS.items() if word in given), None)


def are_vague(cells: Cells) -> pl.Series:
    """Return whether each class leaves open what only a size can tell, as `vehicle` and `bicycle` do."""
    classes = texts(cells, "class")
    return classes.is_in([name for name in classes.drop_nulls().unique() if _EXACT.isdisjoint(words(name))])


def kinds(cells: Cells, notes: list[str]) -> pl.Series:
    """Return each row's kind, which is null where its class is empty. An unknown class is an obstacle."""
    classes = texts(cells, "class")
    found = {name: kind_of(name) for name in classes.drop_nulls().unique(maintain_order=True)}
    for name in (strange := [name for name, kind in found.items() if kind is None]):
        close = get_close_matches(name.lower(), _KINDS, 1, 0.84)
        if close or not any(map(str.isalpha, name)) or len(strange) == len(found):
            advice = f"Did you mean '{close[0]}'?" if close else f"Write a word such as {_CHOICES}."
            raise cells.fault(classes == name, "class", f"which is no known class. {advice}")
    if strange:
        listed = ", ".join(map(repr, sorted(strange)[:10])) + " and others" * (len(strange) > 10)
        notes.append(f"These classes of {cells.path.name} are not known, and count as obstacles: {listed}.")
    known = {name: kind or "obstacle" for name, kind in found.items()}
    return classes.replace_strict(known, default=None, return_dtype=pl.String)
