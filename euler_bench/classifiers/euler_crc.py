"""CRC after the Euler map."""

from euler_bench.classifiers.crc import CRC
from euler_bench.classifiers.euler_map import GAMMAS, EulerBaseline


class EulerCRC(EulerBaseline):
    """Euler SRC's map and complex PCA, with CRC's ridge code in the place of the sparse one.

    Parameters
    ----------
    alpha : as in `CRC`.
    gamma, stretch : as in `EulerMap`.
    n_components, centre : as in `SRC`.
    """

    name = "euler-crc"
    label = "Euler CRC"
    description = "Euler SRC's map and PCA, with CRC's ridge code in place of the sparse one"
    candidates = {"gamma": GAMMAS, **CRC.candidates}

    def __init__(
        self,
        alpha: float = 0.001,
        *,
        gamma: float = 1.9,
        stretch: bool = True,
        n_components: int | None = 200,
        centre: bool = False,
    ) -> None:
        self.alpha = alpha
        self.gamma = gamma
        self.stretch = stretch
        self.n_components = n_components
        self.centre = centre

    def _after_pca(self) -> CRC:
        return CRC(self.alpha)
