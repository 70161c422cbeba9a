"""SRC, RSR, Euler SRC and the baselines, as scikit-learn estimators."""
