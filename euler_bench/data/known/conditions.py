"""How each image of a named set was taken: AR's occlusions and sittings, and Extended Yale B's lights."""

import re
from collections.abc import Sequence

import numpy as np

from euler_bench.data.dataset import Dataset

_AR_SHOTS = ["plain"] * 7 + ["sunglasses"] * 3 + ["scarf"] * 3  # in each of two sittings
_LIGHT = re.compile(r"_P00A([-+]\d+)E([-+]\d+)", re.I)
_SUBSET_LIMITS = (12.01, 25.5, 52, 77.5)  # degrees between the light and the camera

# YaleB_32x32.mat has no names. It follows CroppedYale's in ASCII order: these are the 64 lights' subsets, and
# the places of those that its people 11 to 17 lack.
_YALE_ARRAY = "5ed224b85e8e1ddc2a511267dae3e58ec3f1658518511d19b30f4515e861c0ec"
_YALE_SUBSETS = "1235231112222323343344444455555555511122223233433444444555555555"
_YALE_GAPS = {
    11: (20, 28, 49, 58),
    12: (20, 28, 49, 58, 61),
    13: (20, 28, 49, 58),
    14: (45,),
    15: (28, 37),
    16: (37,),
    17: (37,),
}


def conditions(name: str | None, dataset: Dataset) -> dict[str, list[str]]:
    catalogue = dataset.catalogue
    if name == "ar" and catalogue.shots.max() == 2 * len(_AR_SHOTS):
        places = [divmod(shot - 1, len(_AR_SHOTS)) for shot in catalogue.shots.tolist()]
        return {
            "occlusion": [_AR_SHOTS[shot] for _, shot in places],
            "sitting": [str(n + 1) for n, _ in places],
        }
    if catalogue.fingerprint == _YALE_ARRAY:
        gaps = [_YALE_GAPS.get(person, ()) for person in range(1, len(catalogue.classes) + 1)]
        return {
            "subset": [
                subset for lacking in gaps for n, subset in enumerate(_YALE_SUBSETS) if n not in lacking
            ]
        }
    return _yale_subsets(dataset.names) if name == "yaleb" else {}


def _yale_subsets(names: Sequence[str]) -> dict[str, list[str]]:
    lights = [match.groups() for name in names if (match := _LIGHT.search(name))]
    if len(lights) < len(names):
        return {}
    angles = np.degrees(np.arccos(np.cos(np.radians(np.array(lights, float))).prod(axis=1)))
    return {"subset": list(map(str, np.searchsorted(_SUBSET_LIMITS, angles) + 1))}
