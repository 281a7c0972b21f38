description: Hazards in streets with traffic and crowds, in both splits.
seeds: 10
set: {split: [train, test]}
suite:
  - urban/bus-stop
  - urban/group-crossing
  - urban/next-lane
  - urban/crossing-paths
  - urban/stop-and-go
  - urban/signalled-turn
  - urban/cut-in
  - urban/cyclist-swerve
  - urban/cyclist-crossing
  - urban/lead-brakes
  - urban/queue-tail
  - urban/no-pavement
  - urban/unlit-night
  - urban/fog
  - urban/jaywalkers
