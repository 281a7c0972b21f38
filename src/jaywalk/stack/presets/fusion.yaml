description: YOLO and LiDAR clusters, fused; PC3T; kinematic forecasts.
detection: fusion
localization: box-fit
tracking: pc3t
prediction: kinematic
latency: 0.1
