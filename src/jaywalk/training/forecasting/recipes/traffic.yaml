description: The bundled network, small enough to run at every step on a CPU.
design: {width: 64, heads: 1, neighbours: 3, lanes: 5}
steps: 16000
match: 0.1
