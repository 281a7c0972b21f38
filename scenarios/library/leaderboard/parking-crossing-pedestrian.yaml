description: ScenarioRunner's ParkingCrossingPedestrian. A walker comes from in front of a parked car.
extends: leaderboard/dynamic-object-crossing
derived: {seconds: 2.15}
road: {parking: right}
actors:
  hider: {kind: car, size: [4.4, 1.8, 1.5], at: {s: $(way - 0.25 - 0.5 - 2.2)}}
background: {parked: 0.4}
