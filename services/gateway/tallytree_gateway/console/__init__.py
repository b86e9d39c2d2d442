"""The web console: its static files, and the few routes that only it uses."""
