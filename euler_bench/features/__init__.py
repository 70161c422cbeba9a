"""Images to features: resizing, PCA, the Euler map, covariance descriptors. Arrays in, arrays out."""
