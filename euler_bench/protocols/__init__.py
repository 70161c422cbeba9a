"""What to compute: the YAML schema of protocols and methods, their splits, and the paper's figures."""
