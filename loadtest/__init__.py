"""Load and chaos runs. They use the public door only, and run as `python -m loadtest RUN`."""
