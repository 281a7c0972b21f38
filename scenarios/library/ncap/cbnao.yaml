description: Euro NCAP CBNAO. A cyclist crosses from the right at 10 km/h, hidden until 3.55 m from the ego's path.
extends: ncap/cbna
derived: {target_kph: 10, way: $(middle + 1.75), start: 11.5, steady: 4.5, hidden_until: 3.55, to_cars: 4.8}
