description: The half of urban to judge on.
extends: urban
set: {split: test}
