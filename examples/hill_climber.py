"""A plugin with a way of training: a hill climber. docs/plugins.md explains it."""

import numpy as np

from core import learner, parameter


def random_layers(training, hidden, rng):
    """A row for each node: a weight for each node before it, then a bias."""
    shapes = [(hidden, training.inputs + 1), (training.outputs, hidden + 1)]
    # Small weights, because a saturated tanh would hide the effect of a step.
    return [rng.normal(0, 0.5 / np.sqrt(columns), (rows, columns)) for rows, columns in shapes]


@learner
def hill_climber(
    training,
    rng,
    hidden=parameter(6, "Hidden nodes of a new network.", within=(1, 64), restart=True),
    neighbours=parameter(30, "Networks tried in each generation.", within=(1, 500)),
    target=parameter(0.2, "The share of better neighbours that the step aims for.", within=(0, 1)),
    least_step=parameter(0.2, "The step never shrinks below this.", within=(0.001, 1)),
):
    """Tries random steps away from one network, and moves to the best."""
    # This is called anew in each generation. Only the memory lasts, through forks and resumes too.
    memory = training.memory
    if not memory:
        memory["layers"] = training.start or random_layers(training, hidden, rng)  # start: --from
        memory["step"] = 0.5
    here, step = memory["layers"], max(memory["step"], least_step)

    tried = [[rng.normal(layer, step) for layer in here] for _ in range(neighbours)]
    # The present network plays again, or one lucky score would stand for ever.
    # It comes first, so that it wins a tie.
    candidates = [here, *tried]
    fitness = yield [training.network(*layers) for layers in candidates]
    memory["layers"] = candidates[fitness.argmax()]

    # Many better neighbours mean a slope, which longer steps climb faster. Few mean a peak.
    better = np.mean(fitness[1:] > fitness[0])
    memory["step"] = min(step * np.exp(better - target), 2.0)
    training.record(better_share=better, step_size=step)  # Each gets a chart and a column.
