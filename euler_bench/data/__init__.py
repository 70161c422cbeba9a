"""Files to labelled samples: the known data sets, users' own data, and downloads."""
