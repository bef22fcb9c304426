"""The rule book's one secret. No move reveals anything of it, and the leak check holds the rules to that."""

from farside.games.kit import PUBLIC, Secrecy, Secret

SECRECY = Secrecy(
    Secret(
        "the deadline",
        "deadline_ms",
        dice=["deadline"],
        known_to=lambda truth: [] if truth.phase == "turn" else [PUBLIC],
    )
)
