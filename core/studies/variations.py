"""The variants that a grid and a sweep make of those that a study lists."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from core.errors import NeatbenchError
from core.parameters import Value
from core.studies.study import MAX_VARIANTS, Study, Variant

Lists = Mapping[str, Sequence[Value]]


def varied(study: Study, grid: Lists, sweep: Lists) -> Study:
    """Each variant at every point of the grid, and from there one swept parameter at a time.

    Only the keys that bear on a variant's agent vary it.
    """
    if (points := math.prod(map(len, grid.values()))) > MAX_VARIANTS:
        raise NeatbenchError(f"The grid has {points:,} points; the limit is {MAX_VARIANTS}.")
    if both := sorted(grid.keys() & sweep.keys()):
        raise NeatbenchError(f"{both[0]} is in both the grid and the sweep.")
    bearings = [bearing_keys(variant, study.games) for variant in study.variants]
    refuse_idle([*grid, *sweep], set().union(*bearings), "any agent of this study")
    variants = (
        each
        for variant, keys in zip(study.variants, bearings, strict=True)
        for point in _points(variant, _among(grid, keys))
        for each in (point, *_swept(point, _among(sweep, keys), study.games))
    )
    made = tuple(itertools.islice(variants, MAX_VARIANTS + 1))  # which is then refused
    return replace(study, variants=made, grid=grid, sweep=sweep)


def bearing_keys(variant: Variant, games: Iterable[str]) -> set[str]:
    return {key for game in games for key in variant.settings(game).bearing()}


def refuse_idle(keys: Iterable[str], bearing: set[str], whom: str) -> None:
    for key in keys:
        if key not in bearing:
            raise NeatbenchError(f"{key} has no effect on {whom}.")


def spelled(value: Value) -> str:
    return str(value).lower()


def _among(lists: Lists, keys: set[str]) -> Lists:
    return {key: values for key, values in lists.items() if key in keys}


def _with(variant: Variant, values: Mapping[str, Value], keys: Iterable[str]) -> Variant:
    """Its name gives a key without the section, unless another of `keys` has the same name."""
    names = [key.partition(".")[2] for key in keys]
    labels = [
        f"{key if names.count(name := key.partition('.')[2]) > 1 else name}={spelled(value)}"
        for key, value in values.items()
    ]
    name = " ".join([variant.name, *labels])
    return replace(variant, name=name, values={**variant.values, **values}, listed=variant.origin)


def _points(variant: Variant, grid: Lists) -> Iterator[Variant]:
    for values in itertools.product(*grid.values()):
        point = dict(zip(grid, values, strict=True))
        yield replace(_with(variant, point, grid), point=point) if point else variant


def _swept(base: Variant, sweep: Lists, games: Sequence[str]) -> Iterator[Variant]:
    """A value that the base has anyway makes no variant."""
    settings = [base.settings(game) for game in games] if sweep else []
    for key, values in sweep.items():
        for value in values:
            if any(each[key] != value for each in settings):
                yield replace(_with(base, {key: value}, sweep), swept=key)
