"""The paper's figures, and ours, each with its caption and its numbers."""
