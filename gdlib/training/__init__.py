"""Run descent on real inputs, and say how it went. NumPy only."""
