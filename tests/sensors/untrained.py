from core.sensors.attention_inputs import inputs_of
from core.sensors.attention_sensor import AttentionSensor


def first_parameters(settings, seed):
    return AttentionSensor.untrained(settings, seed).parameters


def input_names(settings):
    return tuple(each.name for each in inputs_of(settings))
