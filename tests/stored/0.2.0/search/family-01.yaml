format: 1
description: A failure found in family at ego_kph=44.8, walker_kph=7.0, latency.delay=1.1.
duration: 12.0
road: {scenery: open}
ego: {kph: 44.8, distance: 48.0}
actors:
  walker:
    kind: adult
    at: {s: 40.0, d: -3.5}
    heading_deg: 90.0
    script:
    - when:
        meet: {}
      do: {kph: 7.0}
seed: 179832
faults: {latency.delay: 1.1}
