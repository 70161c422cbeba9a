"""CSV files of file and label."""

import numpy as np
import pytest
from generated_sets import labelled_images, write_images

from euler_bench.data.loading import load, source_digest
from euler_bench.data.spec import DataSpec

IMAGES, _ = labelled_images(2, 2, (9, 8))
FILES = {f"pics/p{n}.png": image for n, image in enumerate(IMAGES)}
LABELS = ["Núñez", "Núñez", "big dog", "big dog"]


def table(head="file,label\n", row="pics/p{n}.png,{label}\n", tail=""):
    return (head + "".join(row.format(n=n, label=label) for n, label in enumerate(LABELS)) + tail).encode()


def read(tmp_path, content, **options):
    write_images(tmp_path, FILES | {"list.csv": content})
    return load(DataSpec(path=tmp_path / "list.csv", **options), tmp_path)


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (table(), {}),
        (table(head=""), {}),
        (table("\ufeffFile Name;Class\r\n", "pics\\p{n}.png;{label}\r\n", ";\r\n"), {}),
        (table("sep=;\nlabel;path\n", "{label};./pics/p{n}.png\n"), {}),
        (table("My pictures,\n\nbild,klasse\n", ' pics/p{n}.png , "{label}" \n\n'), {}),
        (table("# made today\nimage\tlabel\n", "P{n}.PNG\t{label}\n"), {}),
        (table(",image_id,age,label\n", "{n},p{n},3{n},{label}\n"), {}),
        (table("shot,age,who\n", "p{n},3{n},{label}\n"), {"file_column": "shot", "label_column": "Who"}),
        (table("", "pics/p{n}.png,3{n},{label}\n"), {"label_column": "3"}),
    ],
)
def test_tables_as_people_save_them(tmp_path, content, options):
    dataset = read(tmp_path, content, **options)
    assert [dataset.catalogue.classes[label] for label in dataset.catalogue.labels] == LABELS
    np.testing.assert_allclose(dataset.samples, IMAGES / 255, atol=1e-7)


@pytest.mark.parametrize("target", ["set", "set.zip"])
def test_a_table_inside_a_folder_or_zip_labels_it(tmp_path, target, refusal):
    files = {f"top/{name}": item for name, item in (FILES | {"list.csv": table()}).items()}
    assert (
        load(DataSpec(path=write_images(tmp_path / target, files)), tmp_path).catalogue.classes[1] == "Núñez"
    )
    assert "no label for top/pics/x.png" in refusal(
        write_images(tmp_path / target, files | {"top/pics/x.png": b""})
    )


def test_a_split_column_makes_a_fixed_pair(tmp_path):
    rows = "pics/p0.png,a,train\npics/p1.png,a,Test\npics/p2.png,b,test\npics/p3.png,b,train\n"
    assert read(tmp_path, rows.encode()).catalogue.fixed_train.tolist() == [True, False, False, True]


def test_the_digest_covers_the_table_and_its_images(tmp_path):
    spec, digests = DataSpec(path=tmp_path / "list.csv"), set()
    for change in (FILES | {"list.csv": table()}, {"list.csv": table(head="")}, {"pics/p1.png": IMAGES[0]}):
        write_images(tmp_path, change)
        digests.add(source_digest(spec, tmp_path))
    assert len(digests) == 3


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (table(tail="pics/gone.png,cat\n"), ["line 6", "gone.png"]),
        (table(tail="pics/p0.png,cat\n"), ["line 6", "line 2"]),
        (table(tail=",cat\n"), ["line 6", "names no image"]),
        (table().replace(b"p3.png,big dog", b"p3.png,"), ["line 5", "no label"]),
        (table().replace(b"p3.png,big dog", b"p3.png,Big Dog"), ["'big dog' and 'Big Dog'"]),
        (table(row="pics/p{n}.png,Doe, {label}\n"), ["line 2", "quotes"]),
        (
            table("file,age,who\n", "pics/p{n}.png,3{n},{label}\n"),
            ["--label-column age", "--label-column who", "big dog, Núñez"],
        ),
        (table("file\n", "pics/p{n}.png\n"), ["no labels"]),
        (b"pics/p0.png,a,train\npics/p1.png,a,test\npics/p2.png,b,spare\n", ["column 3", "'spare'"]),
        (table().decode().encode("cp1252"), ["UTF-8"]),
        (b"", ["names no image files"]),
    ],
)
def test_faults_are_named(tmp_path, refusal, content, words):
    write_images(tmp_path, FILES | {"list.csv": content})
    message = refusal("list.csv")
    assert all(word in message for word in ["list.csv", *words]), message


@pytest.mark.parametrize("bare", [1, 2, 3])
def test_first_rows_without_a_suffix_are_not_taken_for_a_header(tmp_path, bare):
    rows = "".join(f"pics/p{n}{'.png' * (n >= bare)},{label}\n" for n, label in enumerate("abbb"))
    assert read(tmp_path, rows.encode()).labels.tolist() == [0, 1, 1, 1]
