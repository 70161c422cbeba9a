"""Each reader of users' data, on the usual size and on ten times that."""

import shutil
import tempfile
import tracemalloc
from collections.abc import Iterator
from pathlib import Path

import h5py
import numpy as np
from PIL import Image
from scipy.io import savemat

from benchmarks.timing import Row, timed
from euler_bench.data.loading import load
from euler_bench.data.spec import DataSpec

_COUNTS = (3_000, 30_000)


def readers() -> Iterator[Row]:
    rows: dict[str, Row] = {}
    for count in _COUNTS:
        with tempfile.TemporaryDirectory() as folder:
            for form, path in _write_forms(Path(folder), count).items():
                seconds = min(timed(load, DataSpec(path=path), Path(folder))[0] for _ in range(3))
                tracemalloc.start()  # it slows the reader, so memory has a run of its own
                load(DataSpec(path=path), Path(folder))
                peak = tracemalloc.get_traced_memory()[1]
                tracemalloc.stop()
                rows.setdefault(form, {"form": form}).update(
                    {f"{count:,}, s": seconds, f"{count:,}, MB": peak / 1e6}
                )
    yield from rows.values()


def _write_forms(root: Path, count: int) -> dict[str, Path]:
    images = np.random.default_rng(0).integers(256, size=(count, 48, 48), dtype=np.uint8)
    labels = np.arange(count) % 30
    names = [f"images/{label}/{n}.png" for n, label in enumerate(labels)]
    for name, image in zip(names, images, strict=True):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).save(root / name)
    lines = ["file,label", *map("{},{}".format, names, labels, strict=True)]
    (root / "labels.csv").write_text("\n".join(lines), encoding="utf-8")
    shutil.make_archive(str(root / "images"), "zip", root / "images")
    np.savez(root / "set.npz", X=images, y=labels)
    variables = {"fea": images.reshape(count, -1) / 255, "gnd": labels[:, None] + 1.0}
    savemat(root / "v5.mat", variables)
    with h5py.File(root / "v73.mat", "w", userblock_size=512) as file:
        file.update({name: values.T for name, values in variables.items()})
    with (root / "v73.mat").open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")
    forms = {"folder of PNGs": "images", "zip of PNGs": "images.zip", "CSV of PNGs": "labels.csv"}
    forms |= {".mat v5, doubles": "v5.mat", ".mat v7.3, doubles": "v73.mat", ".npz, bytes": "set.npz"}
    return {form: root / name for form, name in forms.items()}
