"""What a position and a move are worth: the value model, the search, and the bots built on them."""
