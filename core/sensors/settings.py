"""The attention sensor's parameters."""

from core.parameters import Section


class AttentionSettings(Section):
    """Attention"""
