"""The variables of a .mat or .npz file, as plain arrays. Nothing is unpickled."""

import io
import zipfile

import numpy as np

from euler_bench.data.readers.files import File
from euler_bench.data.readers.mat import mat_variables
from euler_bench.data.readers.npz import npz_variables
from euler_bench.errors import UserError

# A variable that cannot be used stands as the reason why, in case it is the one that is wanted.
Variables = dict[str, np.ndarray | str]


def read_variables(file: File) -> Variables:
    with file.open() as opened:
        # The parsers seek back and forth, and inside a zip each step back unpacks from the start.
        stream = io.BytesIO(file.read()) if isinstance(opened, zipfile.ZipExtFile) else opened
        try:
            return dict((npz_variables if file.suffix == ".npz" else mat_variables)(stream, str(file)))
        except UserError:
            raise
        except Exception as error:  # the parsers raise many types on damaged files
            writer = "numpy.savez" if file.suffix == ".npz" else "save -v7"
            raise UserError(
                f"{file} cannot be read as a {file.suffix} file ({error}). "
                f"Copy it again, or write it anew with `{writer}`."
            ) from None
