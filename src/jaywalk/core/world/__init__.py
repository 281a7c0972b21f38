"""The road, the weather, the ego vehicle with its sensors, and the kinds of road user."""
