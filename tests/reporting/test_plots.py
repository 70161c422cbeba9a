import numpy as np

from euler_bench.reporting import plots
from euler_bench.reporting.summary import Summary
from euler_bench.reporting.table import Table
from euler_bench.reporting.table_plot import plot_table


def sweep(methods, axes, mean=lambda *values: sum(values)):
    cells = [
        Summary(
            protocol="p",
            protocol_label="P",
            preprocess="none",
            method=method,
            method_label=f"The method that is called {method}",
            fingerprint="",
            mean=mean(*values),
            point=dict(zip(axes, values, strict=True)),
        )
        for values in np.array(np.meshgrid(*axes.values())).reshape(len(axes), -1).T.tolist()
        for method in methods
    ]
    return plot_table(Table("t", "T", tuple(cells)))


def colours(figure):
    (legend,) = figure.legends
    return {
        text.get_text().split()[-1]: line.get_color()
        for text, line in zip(legend.texts, legend.legend_handles, strict=True)
    }


def test_a_long_legend_lies_within_the_figure_and_the_axis_has_words():
    figure = sweep(["src", "rsr", "euler-src", "crc", "nrc", "Mine", "Yours"], {"train_per_class": [3, 4]})
    plots.render(figure)
    figure.draw_without_rendering()
    box = figure.legends[0].get_window_extent()
    assert all(figure.bbox.contains(*corner) for corner in box.corners())
    assert not box.overlaps(figure.axes[0].get_tightbbox())
    assert figure.get_supxlabel() == "training samples a class"
    assert len(set(colours(figure).values())) == 7


def test_a_method_keeps_its_colour_in_any_company():
    axes = {"alpha": [1, 2]}
    one, other = colours(sweep(["src", "Mine", "crc"], axes)), colours(sweep(["crc", "rsr", "Mine"], axes))
    assert (one["crc"], one["Mine"]) == (other["crc"], other["Mine"])


def test_two_parameters_make_a_heat_map_with_each_value_in_its_place():
    figure = sweep(["src"], {"alpha": [3, 1, 2], "gamma": [10, 20]})
    assert figure.axes[0].images[0].get_array().tolist() == [[11, 12, 13], [21, 22, 23]]
    assert (figure.get_supxlabel(), figure.get_supylabel()) == ("α", "γ")


def test_zero_beside_powers_of_ten_is_spaced_evenly_and_marked_labels_are_typeset():
    figure = sweep(["$k$", "$x$"], {"alpha": [0.1, 0, 10, 0.001]})
    assert [text.get_text() for text in figure.axes[0].get_xticklabels()] == ["0.0", "0.001", "0.1", "10.0"]
    plots.typeset(figure, ["$k$"])
    assert [text.get_parse_math() for text in figure.legends[0].texts] == [True, False]
