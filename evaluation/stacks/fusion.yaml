description: YOLO and LiDAR clusters, fused; PC3T; constant velocity.
detection: fusion
localization: box-fit
tracking: pc3t
prediction: constant-velocity
latency: 0.1
