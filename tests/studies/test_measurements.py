from dataclasses import replace

import numpy as np
import pytest
from generated_sets import labelled_images
from scipy.spatial.distance import cdist

from euler_bench.data.dataset import Catalogue, Dataset
from euler_bench.experiments.assembly import assemble
from euler_bench.experiments.methods.building import Builder
from euler_bench.experiments.readings import apply_reading
from euler_bench.experiments.stages import Inputs
from euler_bench.protocols.cell import grid
from euler_bench.protocols.importing import Importer
from euler_bench.protocols.protocol import built_in_protocol
from euler_bench.protocols.reading import READINGS, built_in_reading
from euler_bench.protocols.splits import make_splits
from euler_bench.studies.cells import PREPROCESSINGS, reading_cells, study_plan
from euler_bench.studies.convergence import measure_convergence
from euler_bench.studies.margins import measure_margins
from euler_bench.studies.recovery import measure_recovery, occluded_faces, psnr


def like_ar(images, labels):
    shots = np.tile(np.arange(1, 27), 4)
    catalogue = Catalogue("f", images.shape[1:], tuple("abcd"), labels - 1, shots, np.arange(len(labels)))
    return Dataset(catalogue, images, ()), make_splits(built_in_protocol("ar-exp1"), catalogue)[0]


@pytest.fixture
def faces():
    images, labels = labelled_images(4, 26, (20, 16))
    return images / 255, labels


def test_margins_follow_the_papers_formulas(faces):
    images, labels = faces
    dataset, split = like_ar(images, labels)
    labels = np.roll(labels, 2)  # so that some margins are negative
    rows = np.array([(image.ravel() - image.min()) / np.ptp(image) for image in images])
    measured = measure_margins(replace(dataset, catalogue=replace(dataset.catalogue, labels=labels)), split)
    equation_4 = cdist(rows, rows, lambda x, y: np.sum(1 - np.cos(1.9 * np.pi * (x - y))))
    for found, distances, power in (
        (measured.euclidean, cdist(rows, rows), 2),
        (measured.cosine, equation_4, 1),
    ):
        pairs = list(zip(distances, labels, strict=True))
        same = np.array([np.sort(row[labels == label])[1:5] for row, label in pairs])
        other = np.array([np.sort(row[labels != label])[:4] for row, label in pairs])
        assert found.same.distances == pytest.approx(same[0])
        assert distances[0, found.other.indices] == pytest.approx(other[0])
        assert found.margin == pytest.approx(np.mean(other[:, 0] - same[:, 3]))
        assert found.positive == pytest.approx(100 * np.mean(other[:, 0] > same[:, 3]))
        near, far = same[:, 3] ** power, other[:, 0] ** power
        assert found.relative == pytest.approx(100 * np.mean((far - near) / (far + near)))


def test_algorithm_1_approaches_the_certified_minimum_from_above(faces):
    for trace in measure_convergence(*like_ar(*faces)).traces:
        assert -2e-6 < trace.excess[-1] < 1e-2 < trace.excess[0]


def test_psnr_of_a_known_error():
    clean = np.zeros((2, 4, 4))
    assert psnr(clean + np.array([0.1, 0.01])[:, None, None], clean) == pytest.approx([20, 40])


def test_a_clean_image_is_the_same_persons_and_was_not_trained_on(faces):
    images, labels = faces
    images = images.reshape(4, 26, 20, 16)
    images[:, 20:23] = images[:, [13, 17, 18]]  # each occluded shot becomes its bare twin
    dataset, split = like_ar(images.reshape(-1, 20, 16), labels)
    found = occluded_faces(dataset, split)
    assert len(found.people) == 12
    assert np.array_equal(found.occluded, found.clean)
    assert not np.isin(dataset.catalogue.shots[split.train], [14, 18, 19]).any()


def test_neither_methods_psnr_depends_on_an_images_brightness(faces):
    images, labels = faces
    dimmed = images * np.random.default_rng(0).uniform(0.3, 1, (len(images), 1, 1))
    plain, dim = (measure_recovery(*like_ar(each, labels)).recovered["paper"] for each in (images, dimmed))
    for method in ("src", "euler-src"):
        assert dim[method] == pytest.approx(plain[method], abs=0.05)


def test_the_audit_runs_every_built_in_reading_on_every_protocol_that_it_applies_to():
    assert sorted(study_plan().readings) == READINGS.names()
    for name in READINGS.names():
        protocols = {cell.protocol.name for cell in reading_cells(name, full=False)}
        assert len(protocols) == (len(built_in_reading(name).protocols) or 6)


@pytest.mark.parametrize("name", [name for name in READINGS.names() if not built_in_reading(name).protocols])
def test_a_reading_changes_the_codes_under_just_the_preprocessings_that_the_audit_runs(name):
    images, labels = labelled_images(4, 6, (50, 40))

    def residuals(cell):
        inputs = Inputs.of(images[::2] / 255, images[1::2] / 255, cell.preprocess, cell.preprocessing)
        parts = assemble(Builder(cell.method, Importer()), cell.preprocess, cell.preprocessing)
        model = parts.estimator.fit(inputs.training(parts.front, None).samples, labels[::2])
        return model.class_residuals(inputs.tested(parts.front, None).samples)

    protocol = built_in_protocol("coil20")
    cells = grid([protocol], PREPROCESSINGS, protocol.methods)
    changed = {
        cell.preprocess
        for cell, read in zip(cells, apply_reading(cells, built_in_reading(name)), strict=True)
        if read.reading and not np.allclose(residuals(cell), residuals(read))
    }
    assert changed == set(study_plan().readings[name])
