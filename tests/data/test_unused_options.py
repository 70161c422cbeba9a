"""An option that would be ignored is refused."""

import numpy as np
import pytest
from generated_sets import labelled_images, write_images

import euler_bench as eb

IMAGES, LABELS = labelled_images(3, 4, (8, 8))
OF_NAMES = {"label_pattern": "(.)", "folders_are_classes": True}
OF_FLAT_IMAGES = {"image_shape": "4x16", "pixel_order": "row"}
OF_VARIABLES = {"samples_variable": "X", "labels_variable": "y", "test_labels_variable": "y"}
OF_ARRAYS = OF_FLAT_IMAGES | OF_VARIABLES | {"sample_axis": "first", "vectors": True, "skip_columns": "1"}
OF_COLUMNS = {"file_column": "1", "label_column": "2"}
UNUSED = {
    "folder": OF_ARRAYS | OF_COLUMNS | {"zip_encoding": "gbk"},
    "list.csv": OF_ARRAYS | OF_NAMES,
    "values.csv": OF_NAMES | OF_VARIABLES | {"sample_axis": "last"},
    "stack.npz": OF_NAMES | OF_FLAT_IMAGES | OF_COLUMNS | {"skip_columns": "1"},
    "images": OF_NAMES | OF_FLAT_IMAGES | OF_COLUMNS | OF_VARIABLES | {"test_data": "stack.npz"},
    "rows": {"size": "2x2", "pixel_range": (0, 9), "pixel_order": "row"},
    "digits": OF_NAMES | OF_COLUMNS | {"pixel_range": (0, 9)},
}


@pytest.mark.parametrize(("form", "key"), [(form, key) for form in UNUSED for key in UNUSED[form]])
def test_it_is_named(tmp_path, monkeypatch, form, key):
    monkeypatch.chdir(tmp_path)
    write_images(tmp_path / "folder", {f"{label}/{n}.png": IMAGES[n] for n, label in enumerate(LABELS)})
    (tmp_path / "list.csv").write_text(
        "".join(f"folder/{c}/{n}.png,{c}\n" for n, c in enumerate(LABELS)), "utf-8"
    )
    np.savetxt("values.csv", np.c_[LABELS, IMAGES.reshape(12, -1)], "%d", ",")
    np.savez("stack", X=IMAGES, y=LABELS)
    data = {"images": (IMAGES, LABELS), "rows": (IMAGES.reshape(12, -1), LABELS)}.get(form, form)
    shape = {"image_shape": "8x8"} if form == "values.csv" else {}
    assert len(eb.load(data, **shape).classes) in (3, 10)
    with pytest.raises(eb.UserError, match="--" + key.replace("_", "-")):
        eb.load(data, **shape, **{key: UNUSED[form][key]})
