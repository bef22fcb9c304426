"""`farside train`: self-play, and the fitting of a value model to it."""
