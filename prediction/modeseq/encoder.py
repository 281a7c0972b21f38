"""The query-centric scene encoder: each agent reads its past, the map and its neighbours, all relative to itself."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from jaywalk.prediction.modeseq.attention import Attention, FeedForward, perceptron
from jaywalk.prediction.modeseq.batches import (
    LANE_FEATURES,
    NO_AGENT,
    OWN_FEATURES,
    PAST_FEATURES,
    RELATION_FEATURES,
    Batch,
)
from jaywalk.prediction.modeseq.design import Design, Span


class Encoding(NamedTuple):
    """The encoded scene of the B x G targets, which share one axis."""

    agents: Tensor
    """(B G, 1, D) each target's embedding."""
    memory: Tensor
    """(B G, S, 2 D) the keys and values of its past, its lanes and its neighbours."""
    allowed: Tensor
    """(B G, 1, S) which entries of the memory are valid."""


class _Layer(nn.Module):
    def __init__(self, design: Design) -> None:
        super().__init__()
        width = design.width
        self.past, self.lanes = (
            perceptron(PAST_FEATURES, width // 2, 2 * width),
            perceptron(LANE_FEATURES, width, 2 * width),
        )
        self.relation, self.neighbour = nn.Linear(RELATION_FEATURES, width), nn.Linear(width, width)
        self.pair = nn.Linear(width, 2 * width)
        self.temporal, self.to_map, self.to_agents = (Attention(design) for _ in range(3))
        self.forward_block = FeedForward(design)

    def forward(self, agents: Tensor, batch: Batch, rows: Tensor) -> Encoding:
        """Attend to history and lanes for all agents, and to neighbours only for those in `rows`."""
        past, known = self.past(batch.past), batch.past[:, None, :, -3] > 0
        lanes, mapped = self.lanes(batch.lanes), batch.lanes[:, None, :, 6:-1].any(dim=3)
        agents = self.temporal(agents, past, known)
        if lanes.shape[1]:
            agents = self.to_map(agents, lanes, mapped)
        neighbours = batch.neighbours[rows]
        theirs = nn.functional.embedding(neighbours.clamp(min=0), self.neighbour(agents[:, 0]))
        others, near = (
            self.pair((theirs + self.relation(batch.relations[rows])).relu()),
            neighbours[:, None] != NO_AGENT,
        )
        return Encoding(
            self.forward_block(self.to_agents(agents.index_select(0, rows), others, near)),
            torch.cat([past.index_select(0, rows), lanes.index_select(0, rows), others], dim=1),
            torch.cat([known[rows], mapped[rows], near], dim=2),
        )


class Encoder(nn.Module):
    """The scene encoder."""

    def __init__(self, design: Design, span: Span) -> None:
        super().__init__()
        self.first = perceptron(OWN_FEATURES + len(span.ago) * PAST_FEATURES, 2 * design.width, design.width)
        self.layers = nn.ModuleList(_Layer(design) for _ in range(design.encoder_layers))

    def forward(self, batch: Batch) -> Encoding:
        """Encode the batch's targets."""
        agents = self.first(torch.cat([batch.own, batch.past.flatten(1)], dim=1))[:, None]
        *earlier, last = self.layers
        for layer in earlier:
            agents = layer(agents, batch, torch.arange(len(agents), device=agents.device)).agents
        encoding: Encoding = last(agents, batch, batch.targets.flatten().clamp(min=0))
        return encoding
