"""The rules under which Atari games are played."""

from core.parameters import Section


class AtariSettings(Section):
    """Atari rules"""
