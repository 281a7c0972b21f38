# A stack of your own: jaywalk run --stack examples/wide_stack.yaml
extends: fusion
rig:
  cameras:
    - {name: front}
    - {name: right, yaw_deg: -60}
detection: {use: fusion, min_score: 0.3}
tracking: {use: nearest_tracker.py, radius: 2.0}
latency: 0.15
faults:
  - {kind: detection.miss, value: 0.8, category: pedestrian, start: 2.0, end: 3.5}
