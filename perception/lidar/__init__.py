"""LiDAR detectors, and the point cloud processing that they share."""
