"""Saved pages on the command line: their filters and their exports."""
