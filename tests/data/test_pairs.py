"""The two halves of a pair are read as one set."""

import numpy as np
import pandas as pd
import pytest
from generated_sets import labelled_images, write_images, write_mat

import euler_bench as eb

IMAGES, LABELS = labelled_images(3, 6, (16, 16))
TEST = np.arange(18) % 3 == 0
ORDER = np.argsort(TEST, kind="stable")
FRAME = pd.DataFrame(IMAGES.reshape(18, -1)[:, :7] / 8).add_prefix("f")


def pair(tmp_path, train, test, **saving):
    train.to_csv(tmp_path / "a.csv", **saving or {"index": False})
    test.to_csv(tmp_path / "b.csv", index=False)
    return eb.load(tmp_path / "a.csv", test_data=tmp_path / "b.csv", vectors=True)


def is_the_set(data, samples):
    np.testing.assert_allclose(data.samples, samples[ORDER], atol=1e-7)
    assert data.catalogue.fixed_train.tolist() == (~TEST[ORDER]).tolist()
    return (data.labels + 1).tolist() == LABELS[ORDER].tolist()


@pytest.mark.parametrize("seed", range(5))
def test_columns_are_matched_by_heading_in_files_and_frames(tmp_path, seed):
    table = FRAME.assign(kind=[f"1.{'0' * label}1{'0' * label}" for label in 4 - LABELS])
    shuffled = table[TEST].sample(frac=1, axis=1, random_state=seed)
    data = pair(
        tmp_path,
        table.rename(columns={"kind": "class"})[~TEST],
        shuffled.rename(columns={"kind": "class"}),
        index=bool(seed % 2),
    )
    np.testing.assert_array_equal(data.samples, FRAME.to_numpy()[ORDER])
    assert [data.classes[label] for label in data.labels] == table.kind[ORDER].tolist()
    data = eb.load((FRAME[~TEST], LABELS[~TEST], shuffled.drop(columns="kind"), LABELS[TEST]))
    assert is_the_set(data, FRAME.to_numpy())


def test_a_column_that_one_half_lacks_is_named(tmp_path):
    table = FRAME.assign(label=LABELS)
    with pytest.raises(eb.UserError, match=r"b\.csv has no column f3"):
        pair(tmp_path, table[~TEST], table[TEST].rename(columns={"f3": "g3"}))
    with pytest.raises(eb.UserError, match="X_train has no column more"):
        eb.load((FRAME[~TEST], LABELS[~TEST], FRAME[TEST].assign(more=1), LABELS[TEST]))


def test_the_label_column_is_chosen_once_for_both_halves(tmp_path):
    """In the test half alone, the last column would look like the labels and the first would not."""
    rows = np.c_[LABELS, FRAME, np.where(TEST, np.arange(18) % 2, np.arange(18) + 0.5)]
    for name, half in (("a.tra", ~TEST), ("a.tes", TEST)):
        np.savetxt(tmp_path / name, rows[half])
    assert is_the_set(eb.load(tmp_path / "a.tra", test_data=tmp_path / "a.tes", vectors=True), rows[:, 1:])


def test_one_hot_labels_must_have_one_width_unless_their_columns_are_named(tmp_path):
    hot, tested = np.eye(3)[LABELS - 1], TEST & (LABELS > 1)
    for labels, words in [(hot[tested, 1:], "2 one-hot columns"), (LABELS[tested], "plain labels")]:
        np.savez(tmp_path / "set", Xtr=IMAGES[~TEST], Ytr=hot[~TEST], Xte=IMAGES[tested], Yte=labels)
        for data in (tmp_path / "set.npz", (IMAGES[~TEST], hot[~TEST], IMAGES[tested], labels)):
            with pytest.raises(eb.UserError, match=f"3 one-hot columns and the test half has {words}"):
                eb.load(data)
    data = eb.load(
        (IMAGES[~TEST], pd.get_dummies(LABELS[~TEST]), IMAGES[tested], pd.get_dummies(LABELS[tested]))
    )
    assert (data.labels + 1).tolist() == [*LABELS[~TEST], *LABELS[tested]]


def test_both_halves_get_one_white_and_two_scales_are_refused(tmp_path):
    images = IMAGES.astype(np.uint16)
    images[1, 0, 0] = 1000
    for name, half in (("a", ~TEST), ("b", TEST)):
        np.savez(tmp_path / name, X=images[half], y=LABELS[half])
    assert is_the_set(eb.load(tmp_path / "a.npz", test_data=tmp_path / "b.npz"), images / 65535)
    assert is_the_set(eb.load((images[~TEST], LABELS[~TEST], images[TEST], LABELS[TEST])), images / 65535)
    with pytest.raises(eb.UserError, match="both on one scale"):
        eb.load((IMAGES[~TEST], LABELS[~TEST], IMAGES[TEST] / 255, LABELS[TEST]))


@pytest.mark.parametrize(
    "words", ["trn tst", "tr te", "tra tes", "gallery probe", "Training Testing", "train val"]
)
def test_folders_variables_and_columns_know_the_same_words(tmp_path, words):
    halves = np.array(words.split())[TEST.astype(int)]
    write_images(tmp_path / "set", {f"{halves[n]}/{LABELS[n]}/{n:02}.png": IMAGES[n] for n in range(18)})
    variables = {f"X_{word}": IMAGES[halves == word] for word in words.split()}
    write_mat(
        tmp_path / "set.mat", **variables, **{f"Y_{word}": LABELS[halves == word] for word in words.split()}
    )
    for name in ("set", "set.mat"):
        assert is_the_set(eb.load(tmp_path / name), IMAGES / 255)
    FRAME.assign(part=halves, label=LABELS).to_csv(tmp_path / "set.csv")
    assert eb.load(tmp_path / "set.csv", vectors=True).catalogue.fixed_train.tolist() == (~TEST).tolist()


@pytest.mark.parametrize("apart", [False, True])
def test_a_pattern_leaves_alone_the_half_that_has_class_folders(tmp_path, apart):
    names = [
        f"test/s{c}_{n:02}.png" if TEST[n] else f"train/s{c}/shot_{n:02}.png" for n, c in enumerate(LABELS)
    ]
    write_images(tmp_path, dict(zip(names, IMAGES, strict=True)))
    paths = {"data": tmp_path / "train", "test_data": tmp_path / "test"} if apart else {"data": tmp_path}
    assert is_the_set(eb.load(**paths, label_pattern="^(.+)_"), IMAGES / 255)


def test_a_list_of_pairs_makes_one_table():
    halves = [(IMAGES[~half], LABELS[~half], IMAGES[half], LABELS[half]) for half in (TEST, np.roll(TEST, 1))]
    assert list(eb.run(halves, methods="nn", preprocess="none", out=None).protocol) == ["data 1", "data 2"]
