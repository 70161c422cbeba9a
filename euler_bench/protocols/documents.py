"""Read YAML into validated models, with messages that name the file, the key and the nearest spelling."""

import difflib
import io
import re
import typing
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, JsonValue, ValidationError, model_validator
from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from euler_bench.errors import UserError

YAML_SUFFIXES = (".yaml", ".yml")
MAX_BYTES = 1 << 20
MAX_VALUES = 100_000  # after aliases are expanded


class Schema(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _empty_keys_take_their_defaults(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        return {
            key: value for key, value in values.items() if value is not None or key not in cls.model_fields
        }


def is_yaml(name: str) -> bool:
    return name.lower().endswith(YAML_SUFFIXES)


def suggestion(word: str, choices: Iterable[str]) -> str:
    choices = list(choices)
    close = difflib.get_close_matches(word.lower(), choices, n=1)
    return f"Did you mean '{close[0]}'?" if close else f"Choose from: {', '.join(choices)}."


def parse_yaml(text: str | bytes, source: str) -> Any:
    try:
        document = YAML(typ="safe", pure=True).load(text)
    except MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        cure = "Indent with spaces, not tabs." if r"'\t'" in str(error.problem) else "Correct the YAML there."
        raise UserError(f"{source}{line}: {error.problem}. {cure}") from None
    except (YAMLError, ValueError, TypeError, RecursionError) as error:
        cause = str(error).splitlines()[0]
        raise UserError(f"{source} cannot be read ({cause}). Save it as YAML, in UTF-8.") from None
    _refuse_oversized(document, source)
    return document


def as_yaml(document: Any) -> bytes:
    writer, buffer = YAML(pure=True), io.BytesIO()
    writer.default_flow_style, writer.width = None, 110
    writer.dump(document, buffer)
    return buffer.getvalue()


def read_mapping(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            text = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    if len(text) > MAX_BYTES:
        raise UserError(f"{path} is over {MAX_BYTES >> 20} MiB, the limit for a YAML file. Check the path.")
    # Text pasted from a web page has no-break spaces, which YAML does not count as spaces.
    document = parse_yaml(text.replace("\N{NO-BREAK SPACE}".encode(), b" "), str(path))
    if not isinstance(document, dict):
        raise UserError(f"{path} holds no 'key: value' lines. `euler-bench list NAME` prints a file to copy.")
    return document


def validate[Model: BaseModel](model: type[Model], values: Mapping[str, Any], source: str) -> Model:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        # A misspelt key also makes the right one look missing: name the misspelling.
        problem = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
        key = ".".join(map(str, problem["loc"]))
        raise UserError(": ".join(filter(None, [source, key, _explain(model, problem)]))) from None


def _explain(model: type[BaseModel], problem: Mapping[str, Any]) -> str:
    match problem["type"]:
        case "extra_forbidden":
            *parents, key = problem["loc"]
            return f"unknown key. {suggestion(str(key), _keys_at(model, parents))}"
        case "literal_error":
            choices = re.findall(r"'(.*?)'", problem["ctx"]["expected"])
            return f"{problem['input']!r} is not known. {suggestion(str(problem['input']), choices)}"
        case "missing":
            return "this key is required. Add it."
        case "model_type":
            return f"expected 'key: value' lines, not {problem['input']!r}."
        case "value_error":
            return str(problem["ctx"]["error"])
    return f"{problem['msg'].replace('Input should', 'must')}, not {problem['input']!r}."


def _keys_at(model: type[BaseModel], parents: list[str | int]) -> list[str]:
    for parent in parents:
        if isinstance(parent, str) and parent in model.model_fields:
            model = _model_within(model.model_fields[parent].annotation) or model
    return [name for name, field in model.model_fields.items() if not field.exclude]


def _model_within(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_within, typing.get_args(annotation))), None)


def _refuse_oversized(document: Any, source: str) -> None:
    pending = [document]
    for _ in range(MAX_VALUES):
        if not pending:
            return
        value = pending.pop()
        if isinstance(value, dict | list):
            pending.extend(value.values() if isinstance(value, dict) else value)
        if len(pending) > MAX_VALUES:
            break
    raise UserError(f"{source} expands to over {MAX_VALUES:,} values. Use fewer aliases.")


def setting_key(text: str) -> str:
    scope, dot, name = text.rpartition(".")
    return scope + dot + name.replace("-", "_")


def as_list(value: Any) -> Any:
    """Let one value stand for a list of it."""
    return value if isinstance(value, list | tuple) else [value]


# Parameters and their values, as --set takes them.
Settings = dict[Annotated[str, AfterValidator(setting_key)], JsonValue]
