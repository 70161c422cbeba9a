"""Side-by-side timings against peer libraries. `python -m benchmarks --help` lists the parts."""
