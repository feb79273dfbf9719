from core.execution.batch import finish
from core.runs.evaluation import evaluation_seed, score_agent


def evaluate(agent, episodes=100, seed=0, executor=None):
    seeds = [evaluation_seed(seed, episode) for episode in range(episodes)]
    return finish(score_agent(executor, agent, seeds))
