description: Twenty modes of people on foot, without a map, as ETH/UCY is scored.
design: {modes: 20, heads: 1, neighbours: 3, lanes: 0}
steps: 6000
batch: 96
match: 0.1
zoom: [0.7, 2.0]
