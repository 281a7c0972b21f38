"""Chooses the question that suits a stack."""

from jaywalk.attribution.reruns import Reruns
from jaywalk.attribution.sensors.question import WorldQuestion
from jaywalk.attribution.shares import Question
from jaywalk.metrics.safety import Harm


def question_for(reruns: Reruns, measure: str, harm: Harm, *, whole: bool = False) -> Question:
    """Return the question about a measure of an episode. `whole` is as for `Question`."""
    kind = Question if reruns.spec.stack.has_stages else WorldQuestion
    return kind(reruns, measure, harm, whole=whole)
