"""`euler-bench export`"""

from pathlib import Path
from typing import Any

import click

from euler_bench.cli.data_options import data_options, take_protocols
from euler_bench.cli.options import take_options, with_work_options


@with_work_options("preprocess", "set", "repeats", "seed", "train_per_class", "train_fraction", "data_dir")
@click.command(short_help="Write the splits and features, for a method in MATLAB or elsewhere.")
@click.argument("names", metavar="[PROTOCOL]", nargs=-1)
@click.option(
    "--to", required=True, type=click.Path(dir_okay=False, path_type=Path), help="A .mat or .npz file."
)
@click.option("--force", is_flag=True, help="Replace a file that holds something else.")
@data_options
def export(names: tuple[str, ...], to: Path, **given: Any) -> None:
    """Write the splits and features that `run` would use. A .mat file counts from 1, and a .npz file from 0.

    Save your method's labels for each split under that split's id, and they become a column:

    \b
      euler-bench export orl --to orl.mat
        load orl.mat
        for s = splits
          predictions.(s.id) = my_method(s.X_train, s.y_train, s.X_test);
        end
        save -v7 predictions.mat predictions
      euler-bench run orl --add-method Theirs=predictions.mat
    """
    from euler_bench.api.exporting import export_splits

    options = take_options(given | {"out": None})
    export_splits(take_protocols(names, given), to.expanduser(), options)
