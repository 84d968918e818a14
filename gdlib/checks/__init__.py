"""Mark an answer, and point at its slip. NumPy only."""
