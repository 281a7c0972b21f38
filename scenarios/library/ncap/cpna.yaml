description: Euro NCAP CPNA. An adult walks in from the right at 5 km/h.
extends: ncap/_crossing
parameters:
  impact: {value: 25}
