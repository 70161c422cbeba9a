"""Regularised robust coding with ridge codes."""

from euler_bench.classifiers.rrc import RRC
from euler_bench.solvers.weighted import WeightedRidge


class RRCL2(RRC):
    """`RRC` with α‖z‖² in place of α‖z‖₁ (Yang et al. 2013)."""

    name = "rrc-l2"
    label = "RRC, ℓ2"
    description = "Regularised robust coding, with ridge codes"

    _solver = WeightedRidge
    _scale_of_alpha = 1.0
    _steps_a_round = 4
