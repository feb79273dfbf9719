"""A parameter is declared once; panels, files, `--set` and the reference page read it here."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self, TypeVar, cast, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from core.errors import NeatbenchError

Value = bool | int | float | str
_S = TypeVar("_S", bound="Section")
_DEFAULT: Any = object()
_ADAPTERS: dict[type, TypeAdapter[Any]] = {
    kind: TypeAdapter(kind, config=ConfigDict(coerce_numbers_to_str=True))
    for kind in (bool, int, float, str)
}


@dataclass(frozen=True)
class Parameter:
    """All that is known about one setting."""

    key: str  # section.name
    label: str
    meaning: str
    symbol: str  # as in the paper, or empty
    default: Value  # its type is the parameter's type
    paper: Value | None  # None where the papers have no such parameter
    low: float | None
    high: float | None
    choices: tuple[str, ...]
    restart: bool  # a change needs a new run; otherwise it applies at the next generation
    basic: bool  # one of the handful that the window shows at first
    chooses: str = ""  # the kind of plugin part that it names; its default names what is built in
    names_sprite: bool = False  # it names one of the game's sprite types; its default names none

    @property
    def allowed(self) -> str:
        if self.choices:
            return "one of " + ", ".join(self.choices)
        if isinstance(self.default, bool):
            return "true or false"
        if isinstance(self.default, str):
            return "text"
        if isinstance(self.default, int):
            return f"a whole number from {self.low} to {self.high}"
        return f"a number from {self.low:g} to {self.high:g}"

    def read(self, given: object) -> Value:
        """A value from a file, a script or typed text, as this parameter's type."""
        kind = type(self.default)
        if isinstance(given, str) and (kind is not str or self.choices):
            given = given.strip().lower()
        try:
            value = _ADAPTERS[kind].validate_python(given)
        except ValidationError:
            pass
        else:
            in_range = self.low is None or self.low <= value <= self.high
            is_flag_for_number = isinstance(given, bool) and kind is not bool
            if in_range and not is_flag_for_number and (not self.choices or value in self.choices):
                return value
        raise NeatbenchError(f"{self.key} must be {self.allowed}, not {given!r}.")


def parameter(
    default: Value,
    label: str,
    meaning: str,
    *,
    within: tuple[float, float] | tuple[None, None] = (None, None),
    symbol: str = "",
    paper: Value | None = _DEFAULT,
    restart: bool = False,
    basic: bool = False,
    chooses: str = "",
    names_sprite: bool = False,
) -> Any:
    """Declare a field of a `Section`. Numbers need `within`; `paper` is `default` unless given."""
    facts: dict[str, Any] = {
        "symbol": symbol,
        "paper": default if paper is _DEFAULT else paper,
        "low": within[0],
        "high": within[1],
        "restart": restart,
        "basic": basic,
        "chooses": chooses,
        "names_sprite": names_sprite,
    }
    return Field(
        default,
        title=label,
        description=meaning,
        ge=within[0],
        le=within[1],
        json_schema_extra=facts,
    )


class Section(BaseModel):
    """Parameters that belong together. The first line of a subclass's docstring is their title.

    `table` is their place in a settings file, which several sections may share.
    """

    table: ClassVar[str]

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @classmethod
    def title(cls) -> str:
        return (cls.__doc__ or cls.table).splitlines()[0]

    @classmethod
    def parameters(cls) -> list[Parameter]:
        found = []
        for name, field in cls.model_fields.items():
            facts: Any = field.json_schema_extra
            choices = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
            found.append(
                Parameter(
                    f"{cls.table}.{name}",
                    field.title or name,
                    field.description or "",
                    default=field.default,
                    choices=choices,
                    **facts,
                )
            )
        return found

    @classmethod
    def of(cls, values: Mapping[str, Value]) -> Self:
        """From values by key, each good by itself. Those that are missing take their defaults."""
        keys = {f"{cls.table}.{name}": name for name in cls.model_fields}
        try:
            return cls.model_validate({keys[key]: values[key] for key in keys if key in values})
        except ValidationError as error:
            raise NeatbenchError(error.errors()[0]["msg"].removeprefix("Value error, ")) from None

    def values(self) -> dict[str, Value]:
        """By key."""
        return {f"{self.table}.{name}": value for name, value in self}


class _Values:
    pass


def values_of(section: _S) -> _S:
    """A section's fields alone, for code that reads them in every generation of a planner.

    Python reads those of a pydantic model several times as slowly.
    """
    values = _Values()
    for name, value in vars(section).items():
        setattr(values, name, value)
    return cast(_S, values)
