"""Players: guests, accounts, tokens and roles."""
