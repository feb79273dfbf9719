"""The values over which the window first offers to sweep a parameter."""

from core.parameters import Parameter, Value

_FACTORS = 0.25, 0.5, 1, 2, 4
_PLACES = 0, 0.25, 0.5, 0.75, 1
_NARROW = 10  # a range up to this wide is covered evenly, and a wider one by ratio


def can_sweep(parameter: Parameter) -> bool:
    """A study sets those of `run` itself."""
    return not parameter.key.startswith("run.")


def first_values(parameter: Parameter, now: Value) -> list[Value]:
    """Free text has only the one that it has now."""
    if isinstance(now, bool):
        return [False, True]
    if isinstance(now, str) or parameter.low is None or parameter.high is None:
        return list(parameter.choices or [now])
    low, high = parameter.low, parameter.high
    if high - low <= 1 or (not now and high - low <= _NARROW):
        values = [low + place * (high - low) for place in _PLACES]
    else:
        values = [now, *((now or 4) * factor for factor in _FACTORS)]
    tidy = (round(each) if isinstance(now, int) else float(f"{each:.4g}") for each in values)
    return sorted({type(now)(min(max(each, low), high)) for each in tidy})
