"""`python -m loadtest all`: every run in turn, judged against the targets, in one report."""
