"""Find out which perception error caused the crash.

`__init__.pyi` lists the public names. Each loads on first use, so that importing the package stays quick.
"""

from pathlib import Path

from gymnasium import register
from lazy_loader import attach_stub

# In an editable install of a clone without symbolic links, `sim` and the other four are found at the clone's top.
if (Path(__file__).parent / "sim").is_file():
    __path__.append(str(Path(__file__).parents[2]))

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)

register("jaywalk/Drive-v0", "jaywalk.env.drive_env:DriveEnv")
