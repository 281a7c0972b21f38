"""The blocks that the encoder and the decoder are made of."""

import torch
from torch import Tensor, nn

from jaywalk.prediction.modeseq.design import Design

_MASKED_SCORE = -1e4


def perceptron(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    """Build two linear layers with a ReLU between them."""
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(inplace=True), nn.Linear(hidden, outputs))


class FeedForward(nn.Module):
    """A pre-norm residual feed-forward block."""

    def __init__(self, design: Design) -> None:
        super().__init__()
        self.norm, self.layers = nn.LayerNorm(design.width), perceptron(design.width, 2 * design.width, design.width)
        self._dropout = design.dropout

    def forward(self, tokens: Tensor) -> Tensor:
        """Transform (..., D) tokens one by one."""
        return tokens + nn.functional.dropout(self.layers(self.norm(tokens)), self._dropout, self.training)


class Attention(nn.Module):
    """A pre-norm residual attention block. A token whose keys are all masked is left unchanged."""

    def __init__(self, design: Design) -> None:
        super().__init__()
        self.norm, self.query = nn.LayerNorm(design.width), nn.Linear(design.width, design.width)
        self.out = nn.Linear(design.width, design.width, bias=False)
        self._heads, self._dropout = design.heads, design.dropout

    def forward(self, tokens: Tensor, memory: Tensor, allowed: Tensor | None) -> Tensor:
        """Attend from (B, Q, D) tokens to (B, S, 2 D) keys and values. `allowed` broadcasts to (B, Q, S)."""
        count, queries, width = tokens.shape
        query = self.query(self.norm(tokens)).view(count, queries, self._heads, -1).transpose(1, 2)
        keys, values = memory.view(count, memory.shape[1], 2, self._heads, -1).permute(2, 0, 3, 1, 4)
        scores = query * (width // self._heads) ** -0.5 @ keys.transpose(2, 3)
        if allowed is None:
            weights = scores.softmax(dim=3)
        else:
            weights = torch.where(allowed.unsqueeze(-3), scores, _MASKED_SCORE).softmax(dim=3) * allowed.unsqueeze(-3)
        read = (weights @ values).transpose(1, 2).reshape(tokens.shape)
        return tokens + nn.functional.dropout(self.out(read), self._dropout, self.training)
