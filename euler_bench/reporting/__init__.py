"""Results as people and scripts read them. Nothing here computes a prediction."""
