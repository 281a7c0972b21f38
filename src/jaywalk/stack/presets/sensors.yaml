description: No stages. The agent reads the camera and the LiDAR itself.
detection: null
localization: null
tracking: null
prediction: null
latency: 0.1
