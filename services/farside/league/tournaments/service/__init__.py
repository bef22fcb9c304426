"""Keeps tournaments in the store, runs them, and answers the calls about them."""
