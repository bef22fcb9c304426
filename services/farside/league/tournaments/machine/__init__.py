"""A tournament as a pure state machine.

`entry` and `desk` decide commands, `scheduler` decides what is due, and `drafting` pairs. None of them
changes the state: they give events, which `evolve` folds in once they are stored.
"""
