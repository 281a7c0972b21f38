"""What actors are (`Kind`), and what perception may call them (`Category`)."""

from enum import IntEnum

import numpy as np


class Kind(IntEnum):
    """What an actor really is."""

    ADULT = 0
    CHILD = 1
    CYCLIST = 2
    MOTORCYCLIST = 3
    CAR = 4
    VAN = 5
    BUS = 6
    OBSTACLE = 7
    """A box that is no road user, such as a vending machine or a barrier."""


class Category(IntEnum):
    """What perception calls an object."""

    PEDESTRIAN = 0
    CYCLIST = 1
    MOTORCYCLIST = 2
    CAR = 3
    """Cars and vans."""
    HEAVY = 4
    """Buses and lorries."""
    UNKNOWN = 5


KIND_NAMES = tuple(kind.name.lower() for kind in Kind)
CATEGORY_NAMES = tuple(category.name.lower() for category in Category)

CATEGORY_OF_KIND = np.array(
    [
        Category.PEDESTRIAN,
        Category.PEDESTRIAN,
        Category.CYCLIST,
        Category.MOTORCYCLIST,
        Category.CAR,
        Category.CAR,
        Category.HEAVY,
        Category.UNKNOWN,
    ],
    dtype=np.int64,
)

KIND_SIZE = np.array(
    [
        [0.6, 0.5, 1.75],
        [0.5, 0.36, 1.2],
        [1.8, 0.55, 1.75],
        [2.1, 0.75, 1.6],
        [4.4, 1.8, 1.5],
        [5.2, 2.0, 2.2],
        [11.5, 2.55, 3.1],
        [0.9, 0.9, 1.9],
    ]
)
"""(kinds, 3) usual length, width and height, m. Riders include their machine."""

CATEGORY_SIZE = KIND_SIZE[[Kind.ADULT, Kind.CYCLIST, Kind.MOTORCYCLIST, Kind.CAR, Kind.BUS, Kind.ADULT]]
"""(categories, 3) usual length, width and height, m."""
