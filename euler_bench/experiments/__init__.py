"""From cells to results: plan the work, run what is missing, store it. Start at `runner.compute`."""
