"""A client's own record of a match, to hold the match's file against. `web/receipt/` writes the same."""
