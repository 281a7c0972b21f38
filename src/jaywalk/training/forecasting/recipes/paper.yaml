description: The paper's sizes and settings. It wants a GPU.
design: {width: 128, heads: 8, encoder_layers: 2, decoder_layers: 6, neighbours: 16, lanes: 32, dropout: 0.1}
steps: 190000
batch: 32
rate: 0.0005
decay: 0.1
match: 0.5
scale_power: 0
