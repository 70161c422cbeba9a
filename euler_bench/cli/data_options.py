"""The options that describe a user's own data, shared by every command that reads it."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from euler_bench.errors import UserError

if TYPE_CHECKING:
    from euler_bench.data.spec import DataSpec

Command = TypeVar("Command", bound=Callable[..., Any])

# Each is a field of DataSpec.
_READING: dict[str, dict[str, Any]] = {
    "size": {"metavar": "HxW", "help": "Shrink every image to this height and width."},
    "label_pattern": {"metavar": "REGEX", "help": "Its first group, found in a file's name, is the label."},
    "file_column": {"metavar": "NAME", "help": "The CSV column of file names."},
    "label_column": {"metavar": "NAME", "help": "The CSV column of labels."},
    "samples_variable": {"metavar": "NAME", "help": "The .mat or .npz variable of samples."},
    "labels_variable": {"metavar": "NAME", "help": "The .mat or .npz variable of labels."},
    "test_samples_variable": {"metavar": "NAME", "help": "The variable of a fixed test set's samples."},
    "test_labels_variable": {"metavar": "NAME", "help": "The variable of a fixed test set's labels."},
    "sample_axis": {"type": click.Choice(["first", "last"]), "help": "The array axis that counts samples."},
    "image_shape": {"metavar": "HxW", "help": "The height and width of flattened images."},
    "pixel_order": {"type": click.Choice(["row", "column"]), "help": "How images were flattened."},
    "pixel_range": {"type": float, "nargs": 2, "metavar": "BLACK WHITE", "help": "An array's pixel scale."},
    "vectors": {"is_flag": True, "help": "The samples are feature vectors, not images."},
}


def reading_options(command: Command) -> Command:
    """Add every own-data option but `--data` itself."""
    for key, settings in reversed(_READING.items()):
        click.option("--" + key.replace("_", "-"), key, **settings)(command)
    test_help = "A fixed test set, in any form that the training data may take."
    return click.option("--test-data", "test_path", type=click.Path(path_type=Path), help=test_help)(command)


def data_options(command: Command) -> Command:
    """Add `--data PATH` and the options on how to read it. The command takes them as `**options`."""
    data_help = "Your own data: a folder, zip, CSV, .mat or .npz file."
    add_path = click.option("--data", "path", type=click.Path(path_type=Path), help=data_help)
    return add_path(reading_options(command))


def data_spec(options: dict[str, Any]) -> "DataSpec | None":
    """Take the own-data options out of a command's keyword arguments; None when `--data` is absent."""
    given = take_data_options(options)
    if not given:
        return None
    if "path" not in given:
        from euler_bench.data.spec import flag

        key = next(iter(given))
        raise UserError(f"{flag(key)} goes with --data PATH. In a protocol file, set data.{key} instead.")
    return checked_spec(given)


def take_data_options(options: dict[str, Any]) -> dict[str, Any]:
    """Remove the own-data options from `options`, and return those that the user gave."""
    values = {key: options.pop(key, None) for key in ("path", "test_path", *_READING)}
    return {key: value for key, value in values.items() if value not in (None, False, ())}


def checked_spec(fields: dict[str, Any]) -> "DataSpec":
    from pydantic import ValidationError

    from euler_bench.data.spec import DataSpec, flag

    try:
        return DataSpec(**fields)
    except ValidationError as error:
        problem = error.errors()[0]
        where = f"{flag(str(problem['loc'][0]))}: " if problem["loc"] else ""
        raise UserError(where + problem["msg"].removeprefix("Value error, ") + ".") from None
