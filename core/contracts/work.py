"""Work that is done a little at a time, so that whoever drives a run can stop in between."""

from collections.abc import Generator
from typing import TypeVar

T = TypeVar("T")
# It yields the share that is done, about ten times a second, and returns its result.
Work = Generator[float, None, T]
