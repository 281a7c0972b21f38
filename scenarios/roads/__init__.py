"""Road layouts, OpenDRIVE maps, and routes through their lanes."""
