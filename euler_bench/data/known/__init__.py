"""The named data sets: what is known of them, their copies and their downloads."""
