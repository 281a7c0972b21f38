"""The script that another interpreter runs. Any Python can parse it, so that one which is too old can say so.

Its arguments are file descriptors: the socket to jaywalk, a file for large arrays, and one for notes on how it ends.
"""

# ruff: noqa: UP036

import hashlib
import json
import os
import sys

if __name__ == "__main__":
    here, (connection, shared_file, notes) = sys.path.pop(0), map(int, sys.argv[1:])
    del sys.argv[1:]
    try:
        if sys.version_info < (3, 9):
            raise ImportError("it is Python " + sys.version.split()[0])
        import numpy  # noqa: F401
    except ImportError as error:
        os.write(notes, ("unfit: " + str(error).strip()).encode())
        sys.exit(1)

    from importlib.util import find_spec
    from pathlib import Path

    # An environment that has this very jaywalk keeps it, with its bundled stages and compiled kernels.
    own = find_spec("jaywalk")
    top = Path(own.origin).parents[1] if own and own.origin else Path(here)
    for name, expected in json.loads(Path(here, "sources.json").read_bytes()).items():
        if not (top / name).is_file() or hashlib.sha256((top / name).read_bytes()).hexdigest() != expected:
            sys.path.insert(0, here)
            break

    from jaywalk.stack.adapters.interpreter.server import serve

    serve(connection, shared_file, notes)
