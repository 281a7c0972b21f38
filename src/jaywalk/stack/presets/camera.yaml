description: One camera. YOLO; a network that estimates distances (CDR); DeepSORT; kinematic forecasts.
extends: fusion
rig: {lidar: null}
detection: yolo
localization: cdr
tracking: deepsort
