description: Euro NCAP CBFA. A cyclist crosses from the left at 20 km/h, hidden until 22 m from the ego's path.
extends: ncap/cbna
derived: {side: 1, target_kph: 20, way: $(middle - 1.75), start: 29, steady: 22, hidden_until: 22}
