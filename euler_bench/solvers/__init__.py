"""The sparse-coding core. It knows arrays only; `coder` is the way in."""
