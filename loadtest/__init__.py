"""Load and chaos runs. They use the public API only, and run as `python -m loadtest RUN`."""
