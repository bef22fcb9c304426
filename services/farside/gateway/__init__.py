"""The only public door: who is this, which viewer may they be, and their frames."""
