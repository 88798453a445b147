"""The types that content's keys are made of."""

from dataclasses import dataclass
from typing import Annotated, Any, TypeVar, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    GetCoreSchemaHandler,
    GetJsonSchemaHandler,
    Tag,
    WithJsonSchema,
    model_validator,
)
from pydantic_core import core_schema

from aggro.content.schema.cells import looks_like_a_number, tidy
from aggro.content.source.document import Spelt
from combat.modifiers import BUILT_IN_SCHOOLS
from combat.rounding import MAX_AMOUNT
from combat.ticks import MAX_SECONDS, TICK_SECONDS
from protocol.values import MAX_COORDINATE, Name

T = TypeVar("T")


def _number_as_text(value: object) -> object:
    if isinstance(value, Spelt):
        return value.text
    return str(value) if type(value) in (int, float) else value


def _whole_real_as_int(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _one_or_list(value: object) -> str:
    return "<list>" if isinstance(value, list) else "<one>"


AS_TEXT = BeforeValidator(_number_as_text)
AS_INT = BeforeValidator(_whole_real_as_int)

Id = Annotated[Name, AS_TEXT, WithJsonSchema({"type": ["string", "number"]})]
FormulaText = Annotated[
    str,
    Field(strict=True),
    AS_TEXT,
    WithJsonSchema({"type": ["string", "number"], "format": "formula"}),
]
Real = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=-MAX_AMOUNT, le=MAX_AMOUNT)]
Amount = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=0, le=MAX_AMOUNT)]
Percent = Annotated[float, Field(strict=True, ge=0, le=100)]
Metres = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=0, le=4 * MAX_COORDINATE)]
Speed = Annotated[float, Field(strict=True, ge=0.1, le=MAX_COORDINATE)]
Seconds = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=0, le=MAX_SECONDS)]
Interval = Annotated[float, Field(strict=True, ge=TICK_SECONDS, le=MAX_SECONDS)]
Whole = Annotated[int, Field(strict=True, ge=0, le=MAX_AMOUNT), AS_INT]
Count = Annotated[int, Field(strict=True, ge=1, le=10_000), AS_INT]

Several = Annotated[list[T], Field(min_length=1)]
OneOrList = Annotated[
    Annotated[T, Tag("<one>")] | Annotated[Several[T], Tag("<list>")], Discriminator(_one_or_list)
]
# One value, or one for each skill level.
ByLevel = OneOrList[T]


@dataclass(frozen=True)
class NumberFormula:
    """A formula in the place of a number, with the bounds that the number would have."""

    text: str
    low: float
    high: float
    whole: bool


class _OrFormula:
    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> Any:
        number: Any = handler.generate_schema(get_args(source)[0])
        plain = number.get("schema", number)
        bounds = plain.get("ge", plain.get("gt")), plain["le"], plain["type"] == "int"

        def validate(value: object, as_number: core_schema.ValidatorFunctionWrapHandler) -> Any:
            if isinstance(value, str) and not looks_like_a_number(value):
                return NumberFormula(value, *bounds)
            return as_number(value)

        as_written = core_schema.plain_serializer_function_ser_schema(
            lambda value: getattr(value, "text", value)
        )
        return core_schema.no_info_wrap_validator_function(
            validate, number, serialization=as_written
        )

    def __get_pydantic_json_schema__(self, schema: Any, handler: GetJsonSchemaHandler) -> Any:
        return {"anyOf": [handler(schema), {"type": "string", "format": "number-formula"}]}


OrFormula = Annotated[T | NumberFormula, _OrFormula()]
# A number of a skill, an effect, a buff or a field: plain, a formula, or one for each skill level.
Number = ByLevel[OrFormula[T]]


def _built_in_in_any_case(school: str) -> str:
    plain = tidy(school).casefold()
    return plain if plain in BUILT_IN_SCHOOLS else school


SchoolId = Annotated[Id, AfterValidator(_built_in_in_any_case)]


def key(default: object, description: str, **more: Any) -> Any:
    """A key's default and its meaning, which editors and the reference both show."""
    if callable(default):
        return Field(default_factory=default, description=description, **more)
    return Field(default, description=description, **more)


def required(description: str) -> Any:
    return Field(description=description)


def keys_of(model: type[BaseModel]) -> list[str]:
    return [field.alias or name for name, field in model.model_fields.items()]


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _empty_means_default(cls, data: Any) -> Any:
        if isinstance(data, dict) and None in data.values():
            known = keys_of(cls)
            return {k: v for k, v in data.items() if v is not None or k not in known}
        return {} if data is None else data

    def given(self) -> list[str]:
        """The keys that were written."""
        fields = type(self).model_fields
        return [fields[name].alias or name for name in fields if name in self.model_fields_set]

    def only_verb(self, what: str, verbs: dict[str, tuple[str, ...]], free: tuple[str, ...]) -> str:
        """The one key that says what this is. Each verb takes some options; any takes `free`."""
        given = self.given()
        found = [name for name in given if name in verbs]
        if len(found) != 1:
            has = f", but this has {' and '.join(found)}" if found else ""
            raise ValueError(f"{what} has exactly one of {', '.join(verbs)}{has}")
        for name in given:
            if name not in (found[0], *verbs[found[0]], *free):
                raise ValueError(f"{name!r} does not go with {found[0]!r}")
        return found[0]
