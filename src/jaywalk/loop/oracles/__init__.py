"""Oracles: stages with no error of their own. Upstream error passes through them, so a repair hides no other stage's.

An oracle knows only what its input so far could tell a perfect stage. Its constants are fixed here, and never taken
from the stage that it repairs.
"""
