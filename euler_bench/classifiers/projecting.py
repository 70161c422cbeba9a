"""What the classifiers with a PCA of their own share."""

from typing import Any

import numpy as np
from sklearn.base import clone

from euler_bench.classifiers.inputs import ImageClassifier, check_count, check_flags
from euler_bench.features.pca import Projector


class ProjectingClassifier(ImageClassifier):
    """A classifier that does its own PCA. `n_components_` is the number of axes that it found, or None."""

    own_pca = True

    n_components: int | None
    centre = False

    def around_pca(self) -> tuple[Any, Any] | None:
        """Return the features that come before the PCA, or None, and the classifier that comes after it.

        The runner puts one PCA between them, which other methods and candidates then share.
        """
        return None, clone(self).set_params(n_components=None)

    def _fit_projector(self, rows: np.ndarray) -> None:
        check_flags(centre=self.centre)
        self.projector_: Projector | None = None
        self.n_components_: int | None = None
        if self.n_components is not None:
            check_count(n_components=self.n_components)
            self.projector_ = Projector.fit(rows, self.n_components)
            self.n_components_ = len(self.projector_.axes)

    def _project(self, rows: np.ndarray) -> np.ndarray:
        return rows if self.projector_ is None else self.projector_.project(rows, centre=self.centre)

    def _project_back(self, rows: np.ndarray) -> np.ndarray:
        return rows if self.projector_ is None else self.projector_.project_back(rows, centre=self.centre)
