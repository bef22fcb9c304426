"""The league service: players, matchmaking, ratings, tournaments and seasons."""
