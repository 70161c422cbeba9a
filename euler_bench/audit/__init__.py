"""What the report and the figures compute beyond the tables, and the verdicts drawn from it."""
