format: 1
description: A failure found in family at ego_kph=36.3, walker_kph=5.0, latency.delay=0.34.
duration: 12.0
road: {scenery: open}
ego: {kph: 36.3, distance: 48.0}
actors:
  walker:
    kind: adult
    at: {s: 40.0, d: -3.5}
    heading_deg: 90.0
    script:
    - when:
        meet: {}
      do: {kph: 5.0}
seed: 179836
faults: {latency.delay: 0.34}
