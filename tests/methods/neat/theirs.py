"""neat-python itself, as the tests and benchmarks set it up."""

import configparser
import tempfile
from pathlib import Path

import neat

CONFIG = Path(__file__).parents[3] / "examples" / "config-parity"


def config_file(folder, **changes):
    """The example's config, with other values for some of its keys."""
    parser = configparser.ConfigParser()
    parser.read(CONFIG)
    for key, value in changes.items():
        section = next((name for name in parser if key in parser[name]), "DefaultGenome")
        parser[section][key] = str(value)
    with (file := Path(folder) / "config.txt").open("w") as stream:
        parser.write(stream)
    return file


def config(**changes):
    kinds = neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation
    with tempfile.TemporaryDirectory() as folder:
        return neat.Config(neat.DefaultGenome, *kinds, config_file(folder, **changes))


def network(genome, config):
    is_plain = config.genome_config.feed_forward
    return (neat.nn.FeedForwardNetwork if is_plain else neat.nn.RecurrentNetwork).create(
        genome, config
    )
