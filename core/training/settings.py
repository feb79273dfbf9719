"""The parameters of training."""

from core.parameters import Section


class NeatSettings(Section):
    """NEAT"""


class TrainingSettings(Section):
    """Training"""
