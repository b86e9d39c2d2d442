"""Saved pages on the command line: their filters, their runs and their exports."""
