"""How array work runs: compiling, threads and memory."""
