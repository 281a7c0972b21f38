"""Small fully connected networks. torch trains them and NumPy runs them, which spares a stage torch's start-up."""

import zipfile
from collections.abc import Callable, Iterable
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from jaywalk.core.arrays import Array, Floats32
from jaywalk.core.errors import InputError

Layers = list[tuple[Floats32, Floats32]]
"""Each layer's (outputs, inputs) weights and its bias."""


def layers_as_bytes(linears: Iterable[Any], dtype: type = np.float32) -> bytes:
    """Serialise torch's `Linear` modules. The file holds numbers only, so loading it runs no code."""
    arrays = {
        f"{name}{number}": getattr(linear, name).detach().cpu().numpy().astype(dtype)
        for number, linear in enumerate(linears)
        for name in ("weight", "bias")
    }
    np.savez_compressed(file := BytesIO(), **arrays)
    return file.getvalue()


def read_layers(path: Path, inputs: int, outputs: int) -> Layers:
    """Read a file of layers, and check that the network has these numbers of inputs and outputs."""
    try:
        with np.load(path) as file:
            arrays = {name: array.astype(np.float32) for name, array in file.items()}
        layers = [(arrays[f"weight{number}"], arrays[f"bias{number}"]) for number in range(len(arrays) // 2)]
        if run_layers(layers, np.zeros(inputs, np.float32), np.tanh)[1].shape == (outputs,):
            return layers
    except (OSError, KeyError, IndexError, ValueError, TypeError, EOFError, zipfile.BadZipFile):
        pass
    raise InputError(f"{path} holds no weights for this network.")


def run_layers(layers: Layers, values: Floats32, activation: Callable[[Array], Array]) -> tuple[Floats32, Floats32]:
    """Run the network on (..., inputs) values. Returns the last hidden layer's values, and the output."""
    for weight, bias in layers[:-1]:
        values = activation(values @ weight.T + bias)
    return values, values @ layers[-1][0].T + layers[-1][1]
