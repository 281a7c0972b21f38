description: The four pedestrian scenarios of CARLA's ScenarioRunner, with the Leaderboard's driving score.
seeds: 10
suite:
  - leaderboard/dynamic-object-crossing
  - leaderboard/parking-crossing-pedestrian
  - leaderboard/vehicle-turning-route-pedestrian
  - leaderboard/pedestrian-crossing
