"""The road of a recorded drive: `road_table` makes it at import, and `road_of` reads it for an episode."""

from jaywalk.scenarios.drives.roads.building import road_table
from jaywalk.scenarios.drives.roads.loading import DriveRoad, road_from, road_of
from jaywalk.scenarios.drives.roads.table import ROAD_COLUMNS

__all__ = ["ROAD_COLUMNS", "DriveRoad", "road_from", "road_of", "road_table"]
