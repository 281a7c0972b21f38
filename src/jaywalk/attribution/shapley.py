"""Shapley shares and interactions of a cost that falls as players are removed."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from math import factorial

Costs = Mapping[frozenset[str], float]
"""The cost that is left when each set of players has been removed."""


def subsets(players: Sequence[str]) -> list[frozenset[str]]:
    """Return every subset, the small ones first."""
    return [frozenset(chosen) for size in range(len(players) + 1) for chosen in combinations(players, size)]


def _weight(size: int, others: int) -> float:
    return factorial(size) * factorial(others - size) / factorial(others + 1)


def shares(costs: Costs, players: Sequence[str]) -> dict[str, float]:
    """Return each player's Shapley value. They sum to the cost that removing all players saves; one may be negative."""
    result = {}
    for player in players:
        others = [other for other in players if other != player]
        saved = (_weight(len(gone), len(others)) * (costs[gone] - costs[gone | {player}]) for gone in subsets(others))
        result[player] = sum(saved) + 0.0
    return result


def interactions(costs: Costs, players: Sequence[str]) -> dict[tuple[str, str], float]:
    """Return each pair's interaction index: positive if both must be removed, negative if either will do."""
    result = {}
    for first, second in combinations(players, 2):
        others = [other for other in players if other not in (first, second)]
        result[first, second] = 0.0 + sum(
            _weight(len(gone), len(others))
            * ((costs[gone | {first}] - costs[gone | {first, second}]) - (costs[gone] - costs[gone | {second}]))
            for gone in subsets(others)
        )
    return result
