"""Turns what a request asks for into plans."""
