"""The nearest neighbour after the Euler map."""

from euler_bench.classifiers.euler_map import GAMMAS, EulerBaseline
from euler_bench.classifiers.nn import NN


class EulerNN(EulerBaseline):
    """Euler SRC's map and complex PCA, with the nearest neighbour in the place of a code.

    Parameters
    ----------
    n_neighbors, weights : as in `NN`.
    gamma, stretch : as in `EulerMap`.
    n_components, centre : as in `SRC`.
    """

    name = "euler-nn"
    label = "Euler NN"
    description = "Euler SRC's map and PCA, with the nearest neighbour in place of a code"
    candidates = {"gamma": GAMMAS, **NN.candidates}

    def __init__(
        self,
        n_neighbors: int = 1,
        *,
        weights: str = "uniform",
        gamma: float = 1.9,
        stretch: bool = True,
        n_components: int | None = 200,
        centre: bool = False,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.weights = weights
        self.gamma = gamma
        self.stretch = stretch
        self.n_components = n_components
        self.centre = centre

    def _after_pca(self) -> NN:
        return NN(self.n_neighbors, weights=self.weights)
