"""What is measured beyond the tables: one file a study, the verdicts on the claims, and the report."""
