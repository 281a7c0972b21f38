description: LiDAR clusters alone; PC3T; constant velocity.
extends: fusion
rig: {cameras: []}
detection: lidar
