description: Euro NCAP CCRm. A car drives ahead at 20 km/h, and from 90 km/h on at 60 less than the ego.
extends: ncap/ccrs
parameters:
  ego_kph: {value: 50, min: 30}
derived:
  target_kph: $(max(20, ego_kph - 60))
