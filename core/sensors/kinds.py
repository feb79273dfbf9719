"""The sensors that an agent's file may hold."""

from core.contracts.registry import register_kind

register_kind("attention", "core.sensors.attention_sensor:AttentionSensor")
