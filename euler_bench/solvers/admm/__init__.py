"""ADMM. `rounds` drives it, `step` has its formulas, and `cpu` and `batched` loop over them."""
