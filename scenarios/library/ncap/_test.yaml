# What all proving-ground tests share. A target's start is timed from the unbraked run, so every agent gets the same
# test. The protocol counts distances from the ego's rear axle, and places here count from its bumper.
extends: _weather
parameters:
  ego_kph: {value: 40, min: 5, max: 130}
  impact: {value: 50, min: -25, max: 125, about: "percent of the ego's width, from the right"}
derived:
  speed: $(ego_kph / 3.6)
  bumper: 3.528
  offset: $(1.815 * (impact / 100 - 0.5))
duration: 25
road: {length: 400, scenery: open, markings: false, lane_width: 11}
ego: {kph: $ego_kph, start: 20}
