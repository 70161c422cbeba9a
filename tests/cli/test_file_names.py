"""No experiment's files replace another's."""

import re
import shutil

from generated_sets import class_images, column_major, labelled_images, write_images, write_mat

NN = ("--method", "nn", "--jobs", 1)


def outputs(bench):
    files = (path for folder in ("tables", "figures") for path in bench.folder.glob(f"results/{folder}/*"))
    return {path.name: path.read_bytes() for path in files}


def written(bench, *command, status=0):
    """The name that the command says it wrote under. It must leave all other files as they were."""
    before, messages = outputs(bench), bench(*command, status=status).stderr
    (name,) = re.findall(r"Wrote results.tables.([\w-]+)\.", messages)
    assert before.items() <= outputs(bench).items()
    assert f"{name}.tex" in outputs(bench)
    return name


def test_each_variant_of_a_table_has_a_name_that_says_what_it_is(bench):
    images, labels = labelled_images(20, 72, (32, 32))
    write_mat(
        bench.folder / "datasets/coil20/COIL20.mat", fea=column_major(images) / 255, gnd=labels[:, None]
    )
    bench.write("bad.py", "class Broken: pass")
    for options, name in [
        (NN, "nn"),
        ((*NN, "--preprocess", "pca", "--seed", 0), "nn"),
        ((*NN, "--seed", 1), "nn-seed_1"),
        (("--method", "src"), "src"),
        (("--method", "src", "--no-paper"), "src"),
        (("--method", "src", "--method", "rsr", "--set", "src.alpha=0.01"), "src-rsr-src_alpha_0_01"),
        (("--method", "src", "--method", "rsr", "--set", "rsr.alpha=0.01"), "src-rsr-rsr_alpha_0_01"),
    ]:
        found = written(bench, "table", 5, "--repeats", 1, *options, status=3)
        ending = ("-no-paper" if "--no-paper" in options else "") + "-without-pie-lfwcrop"
        assert found.replace("-repeats_1", "") == f"table-5-{name}{ending}"
    failing = ("run", "digits", *NN, "--add-method", "bad:Broken")
    assert written(bench, *failing, status=4) == "digits-nn-Broken-incomplete"


def test_the_plain_name_is_the_plain_experiments_and_an_added_method_is_named(bench):
    bench.write("mine.yaml", "{data: {name: digits}, repeats: 1, preprocess: pca, methods: [nn]}")
    assert written(bench, "run", "mine.yaml", "--add-method", "crc") == "mine-with-crc"
    assert written(bench, "run", "mine.yaml") == written(bench, "run", "mine.yaml", "--repeats", 1) == "mine"
    bench.write("mine.yaml", "{data: {name: digits}, repeats: 2, preprocess: pca, methods: [nn]}")
    assert re.fullmatch(r"mine-\w{6}", written(bench, "run", "mine.yaml"))


def test_two_folders_of_one_name_keep_their_tables_and_contact_sheets(bench):
    for seed, place in enumerate("ab"):
        files = {f"{c}/{n}.png": x for c in range(2) for n, x in enumerate(class_images(c, 4, (8, 8), seed))}
        write_images(bench.folder / place / "faces", files)
        bench("data", "check", f"{place}/faces")
    assert len(list(bench.folder.glob("results/contact-sheet-faces*.png"))) == 2
    first, second, *again = (written(bench, "run", "--data", f"{place}/faces", *NN) for place in "abab")
    assert again == [first, second]
    assert first == "faces-nn" != second
    assert "faces-nn is another experiment's" in bench("run", "--data", "b/faces", *NN).stderr
    shutil.rmtree(bench.folder / "results" / "tables")
    assert written(bench, "run", "--data", "b/faces", *NN) == first


def test_sweeps_that_differ_in_a_setting_or_their_values_keep_their_plots(bench):
    sweep = ("sweep", "digits", "--method", "crc", "--preprocess", "pca", "--repeats", 1, "--jobs", 1)
    variants = [["alpha=1,2"], ["alpha=1,2", "--set", "dimensions=9"], ["alpha=1,3"]]
    names = {written(bench, *sweep, *variant) for variant in variants}
    assert len(names) == 3
    assert {f"{name}.png" for name in names} <= set(outputs(bench))


def test_an_edited_method_replaces_its_own_table(bench):
    command = ("run", "digits", "--method", "mine:model", "--jobs", 1)
    for neighbours in (1, 30):
        bench.write("mine.py", f"from sklearn.neighbors import *\nmodel = KNeighborsClassifier({neighbours})")
        table = bench(*command).stdout
        (path,) = bench.folder.glob("results/tables/*.txt")
        assert path.read_text(encoding="utf-8").split() == table.split()
