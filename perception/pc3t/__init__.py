"""PC3T (Wu et al., 2021): a constant-acceleration filter whose prediction confidence widens the search after misses.

docs/tracking.md gives the forms of its costs, and where it departs from the paper.
"""
