"""DataFrames, as users filter, round, join and save them."""

import io
import json

import pandas as pd
import pytest
from sklearn.datasets import load_digits
from sklearn.linear_model import Lasso, LogisticRegression

import euler_bench as eb

DATA = tuple(
    part[:100]
    for part in (load_digits().data[load_digits().target.argsort()][::18], sorted([*range(10)] * 10))
)
QUICK = {"preprocess": "none", "repeats": 3, "out": None, "jobs": 1}


@pytest.fixture(scope="module")
def swept():
    return eb.sweep(DATA, {"alpha": [0.001, 1, 100]}, methods=["crc", "nn"], **QUICK)


def means(frame):
    return [(cell["point"], round(cell["mean"], 9)) for cell in json.loads(eb.table(frame, "json"))]


def test_a_sweep_without_its_records_keeps_its_values_apart(swept):
    saved = pd.read_csv(io.StringIO(swept.to_csv()))
    few = swept[["protocol", "preprocess", "method", "alpha", "accuracy"]]
    for frame in (saved, few, swept.drop(columns="record").assign(error=lambda rows: 100 - rows.accuracy)):
        assert means(frame) == means(swept)
    assert len(means(swept)) == 6


def test_saved_rows_still_say_what_was_changed():
    runs = [
        eb.run("digits", methods=name, set=settings, **QUICK)
        for name, settings in (("nn", {}), ("crc", {"corruption": "block", "level": 0.3}))
    ]
    assert "[1] Changed: corruption=block, level=0.3." in eb.table(
        pd.read_csv(io.StringIO(pd.concat(runs).to_csv()))
    )


def test_rounding_keeps_the_tests_but_other_edits_do_not(swept):
    assert eb.table(swept.round(2), stats=True) == eb.table(swept, stats=True)
    assert len(eb.compare(swept.round(2))) == 3
    with pytest.raises(eb.UserError, match="lost their records"):
        eb.compare(swept.assign(accuracy=swept.accuracy + 0.3))


def test_a_sweeps_plot_has_its_means(swept):
    (axes,) = eb.plot(swept).axes
    expected = swept.query("method == 'crc'").groupby("alpha").accuracy.mean()
    assert list(axes.containers[0].lines[0].get_ydata()) == pytest.approx(list(expected))
    with pytest.raises(eb.UserError, match="nothing to plot"):
        eb.plot(eb.run(DATA, methods="nn", **QUICK))


@pytest.mark.parametrize("sizes", [5, [3, 5]])
def test_equal_splits_are_compared_however_they_were_asked_for(sizes):
    by_count = eb.run(DATA, methods="crc", train_per_class=sizes, **QUICK)
    by_share = eb.run(DATA, methods="nn", train_fraction=0.5, **QUICK)
    pairs = eb.compare(pd.concat([by_count, by_share]))
    assert pairs[["method", "against", "n_train"]].to_numpy().tolist() == [["nn", "crc", 50]]


def test_warnings_that_differ_in_their_numbers_are_told_once(capsys):
    class Warns(LogisticRegression):
        def fit(self, X, y):
            Lasso(1e-9, max_iter=2).fit(X, y)  # its warning quotes the duality gap
            return super().fit(X / 16, y)

    eb.run(DATA, methods=Warns(), **QUICK)
    assert capsys.readouterr().err.count("Objective did not converge") == 1
