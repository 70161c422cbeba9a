"""The options that describe a user's own data, shared by every command that reads it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from euler_bench.errors import UserError

if TYPE_CHECKING:
    from euler_bench.protocols.protocol import Protocol


# Each is a field of DataSpec.
_FILE_OPTIONS: dict[str, dict[str, Any]] = {
    "size": {"metavar": "HxW", "help": "Shrink every image to this height and width."},
    "label_pattern": {"metavar": "REGEX", "help": "Its first group, found in a file's name, is the label."},
    "per_class": {"type": int, "metavar": "N", "help": "Samples with no labels are in order, N a class."},
    "folders_are_classes": {"is_flag": True, "help": "Folders named like train or test are classes too."},
    "file_column": {"metavar": "NAME", "help": "The CSV column of file names."},
    "label_column": {"metavar": "NAME", "help": "The column of labels, in a table or a matrix."},
    "skip_columns": {"metavar": "NAME,...", "help": "Columns that are no features, such as an id."},
    "samples_variable": {"metavar": "NAME", "help": "The array file's variable of samples."},
    "labels_variable": {"metavar": "NAME", "help": "The array file's variable of labels."},
    "test_samples_variable": {"metavar": "NAME", "help": "The variable of a fixed test set's samples."},
    "test_labels_variable": {"metavar": "NAME", "help": "The variable of a fixed test set's labels."},
    "sample_axis": {"type": click.Choice(["first", "last"]), "help": "The array axis that counts samples."},
    "image_shape": {"metavar": "HxW", "help": "The height and width of flattened images."},
    "pixel_order": {"type": click.Choice(["row", "column"]), "help": "How images were flattened."},
    "pixel_range": {"type": float, "nargs": 2, "metavar": "BLACK WHITE", "help": "The stored pixel scale."},
    "vectors": {"is_flag": True, "help": "The samples are feature vectors, not images."},
    "zip_encoding": {"metavar": "NAME", "help": "Of a zip's file names, if not UTF-8: gbk, cp932, …"},
}


def file_options[Command: Callable[..., Any]](command: Command) -> Command:
    """Add every own-data option but `--data` itself."""
    for key, settings in reversed(_FILE_OPTIONS.items()):
        click.option("--" + key.replace("_", "-"), key, **settings)(command)
    test_help = "A fixed test set, in any form that the training data may take."
    return click.option("--test-data", "test_path", type=click.Path(path_type=Path), help=test_help)(command)


def data_options[Command: Callable[..., Any]](command: Command) -> Command:
    """Add `--data PATH`, the options on how to read it, and `--splits`."""
    data_help = "Your own data: a folder, an archive, a CSV or an array file. Repeatable."
    add_path = click.option("--data", "paths", multiple=True, type=click.Path(path_type=Path), help=data_help)
    splits_help = "Use these splits: a folder or file of training and test indices, or of masks."
    add_splits = click.option("--splits", type=click.Path(path_type=Path), help=splits_help)
    return add_path(add_splits(file_options(command)))


def take_protocols(names: Sequence[str], given: dict[str, Any]) -> list[Protocol]:
    """Return the protocols that are named, or one for each `--data`."""
    from euler_bench.api.data import find_protocols, take_data_options

    paths = given.pop("paths")
    if names and paths:
        raise UserError(
            f"Give either a protocol ({names[0]}) or --data, not both. To keep a known data set somewhere "
            "else, use --data-dir. To put your data beside it, name your path as a second protocol."
        )
    if not (names or paths):
        raise click.UsageError("Name a protocol, as in `euler-bench run digits`, or give --data PATH.")
    return find_protocols(list(names or paths), take_data_options(given), given.pop("splits"))
