"""From a method's entry to an estimator, and to the source that it stands on."""
