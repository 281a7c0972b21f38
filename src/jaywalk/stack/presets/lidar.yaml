description: LiDAR clusters alone; PC3T; kinematic forecasts.
extends: fusion
rig: {cameras: []}
detection: lidar
