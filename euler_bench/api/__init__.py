"""What scripts and notebooks call. The commands call the same code, and add only parsing and printing."""
