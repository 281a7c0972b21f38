parameters:
  light: {value: day, about: "day, dusk or night"}
  rain: {value: 0, min: 0, max: 1}
  fog: {value: 0, min: 0, max: 1}
weather: {light: $light, rain: $rain, fog: $fog}
