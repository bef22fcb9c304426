"""Rules workers: (state, command) in; (entries, state, frames) out."""
