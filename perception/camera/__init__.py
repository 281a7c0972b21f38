"""Camera detectors, and the geometry that places an image box on the ground."""
