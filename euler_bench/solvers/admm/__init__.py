"""ADMM: `rounds` certifies what `sweeps` computes."""
