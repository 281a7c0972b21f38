# The test is over once the ego is no faster than the target will be.
extends: ncap/_test
duration: 40
road: {length: 900}
weather: {street_lamps: false}
until:
  checks: [{of: speed, rule: "<=", value: $(final_kph / 3.6 + 0.05), delay: 1}]
