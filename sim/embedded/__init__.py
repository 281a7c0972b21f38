"""The CPU simulator: vehicle physics, camera and LiDAR."""
