"""ADMM. On the CPU, `rounds` certifies what `sweeps` computes; `batched` is the form for a GPU."""
