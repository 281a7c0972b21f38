description: Euro NCAP CCRb. A car drives 1 s ahead at the same speed, and brakes at 4 m/s².
extends: ncap/ccrs
parameters:
  ego_kph: {value: 50, min: 10}
derived: {target_kph: $ego_kph, final_kph: 2, gap: $speed}
actors:
  target:
    script: [{when: {time: 3}, do: {kph: $final_kph, accel: 4}}]
