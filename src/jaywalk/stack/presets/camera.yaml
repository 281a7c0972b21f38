description: One camera. YOLO; CDR's distances; DeepSORT; kinematic forecasts.
extends: fusion
rig: {lidar: null}
detection: yolo
localization: cdr
tracking: deepsort
