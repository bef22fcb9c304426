"""An event as a pure state machine.

`entry` and `desk` decide commands, `clockwork` decides what is due, and `drafting` pairs. None of them
changes the state: they give facts, which `evolve` folds in once they are stored.
"""
