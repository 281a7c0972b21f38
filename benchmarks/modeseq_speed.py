"""Time recurrent against parallel decoding of 6 modes, with the bundled weights, on one step of busy-street."""

from itertools import islice
from timeit import repeat

import numpy as np

from jaywalk.core.models.torch_models import inferring
from jaywalk.loop.episodes import EpisodeSpec, iterate_steps
from jaywalk.prediction.modeseq.batches import batch_of
from jaywalk.prediction.modeseq.lanes import map_of
from jaywalk.prediction.modeseq.network import Network
from jaywalk.prediction.modeseq.scene_builder import SceneBuilder
from jaywalk.prediction.modeseq.scenes import views_of
from jaywalk.prediction.modeseq.stage import ModeSeq
from jaywalk.scenarios.logical import LogicalScenario
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.config import Stack


def seconds(network, batch):
    with inferring():
        scene = network.encoder(batch)
        calls = (lambda: network.decoder(scene, batch, 6), lambda: network(batch))
        return np.array([min(repeat(call, number=20, repeat=10)) / 20 for call in calls])


def main():
    spec = EpisodeSpec(
        LogicalScenario.load("busy-street").case(0), Stack.load("surrogate"), ComponentSpec.choose("agent", "planner")
    )
    loop, parallel = next(islice(iterate_steps(spec, EmbeddedSimulator()), 40, None)), ModeSeq().network
    design, span = parallel.design, parallel.span
    recurrent = Network(design.model_copy(update={"decoding": "recurrent"}), span).eval()
    recurrent.load_state_dict(parallel.state_dict())
    agents = SceneBuilder(span, loop.setup).add_step(loop.stack_output.tracks, loop.context)
    for count in (1, len(agents) - 1):
        batch = batch_of(views_of(agents, map_of(loop.setup.road), design, span), np.arange(count)[:, None], design)
        (decoder, whole), slow = (fast := seconds(parallel, batch)), seconds(recurrent, batch)
        print(
            f"{count} tracks: the decoder takes {1000 * decoder:.2f} ms, and the network {1000 * whole:.2f} ms;",
            end=" ",
        )
        print("recurrent takes {:.1f} and {:.1f} times as long".format(*slow / fast))


if __name__ == "__main__":
    main()
