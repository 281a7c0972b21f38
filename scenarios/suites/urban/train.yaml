description: The half of urban to train and tune on.
extends: urban
set: {split: train}
