description: Euro NCAP CPTA. The ego turns, and an adult crosses the road that it turns into.
extends: ncap/_junction
parameters:
  ego_kph: {value: 10, max: 25}
  impact: {min: 0, max: 100, about: "percent of the ego's width, from the side the target comes from"}
  turn: {value: left, one_of: [left, right]}
  walks: {value: same, one_of: [same, opposite], about: "beside the way that the ego came"}
derived:
  side: $(1 if turn == 'left' else -1)
  towards: $(1 if walks == 'same' else -1)
  radius: $(8 if side < 0 else 9 if ego_kph < 12.5 else 11.75 if ego_kph < 17.5 else 14.75)
  easing: $(22.85 if side < 0 else 20.62 if ego_kph < 12.5 else 20.93 if ego_kph < 17.5 else 21.79)
  # How far before the crossing of the two lanes' middles the turn begins.
  clothoid: $(2 * radians(easing) / (1 / radius + 1 / 1500))
  tangent: $(clothoid * (1 - radians(easing) ** 2 / 10 + radians(easing) / 3) + sqrt(2) * radius * sin(radians(45 - easing)))
  walk: $(9.5 if side == towards else 6)
road: {markings: true}
ego:
  turn: $turn
  distance: $(middle + 22)
  straight: $(middle + bumper + 1.75 * side - tangent)
  bends:
    - {degrees: $(side * easing), radius: [1500, $radius]}
    - {degrees: $(side * (90 - 2 * easing)), radius: [$radius, $radius]}
    - {degrees: $(side * easing), radius: [$radius, 1500]}
actors:
  target:
    kind: adult
    size: [0.6, 0.5, 1.8]
    at: {x: $(261.5 + 1.75 * side - towards * (walk - 0.06)), y: $(9.5 * side)}
    heading_deg: $(90 - 90 * towards)
    script:
      - when: {meet: {impact: $impact, reference: -0.06}}
        do: {kph: 5, run_up: 2}
