"""The report: its sections, and their rendering as one HTML page and as Markdown."""
