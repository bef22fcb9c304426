"""One module a run. Each has a click command, and a function that gives the run's figures."""
