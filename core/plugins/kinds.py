"""The parts of an agent that plugins make, as an agent's file may hold them."""

from core.contracts.registry import register_kind

register_kind("layers", "core.execution.layers:Layers")
register_kind("attention_with_features", "core.plugins.patch_features:FeatureSensor")
