# PC3T's settings for detections from KITTI-like files, as benchmarks/kitti_tuning.py chose them.
cars:
  tracker: {whole_boxes: true, wary: false, birth_score: 0.3, sure_score: 0.85, confirmation: 1.2, least_quality: 0.4, score_weight: 0.3, search_radius: 1.0, sideways: 0.4, agility: 2, report_seconds: 0.0}
  without_poses: {sideways: 1, agility: 10, search_radius: 1.5}
  smoothing: 0.5
  size_smoothing: 0.5
  footprint: 1.0
people:
  tracker: {whole_boxes: true, wary: false, birth_score: 0.3, sure_score: 0.85, confirmation: 1.2, least_quality: 0.4, score_weight: 0.3, search_radius: 0.5, report_seconds: 0.0}
  without_poses: {agility: 5, search_radius: 1.0}
  smoothing: 0.5
  size_smoothing: 0.5
  footprint: 0.72
