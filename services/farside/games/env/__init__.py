"""Any game as a PettingZoo environment. It needs the `research` extra. See docs/research.md."""

try:
    from farside.games.env.environment import GameEnv, env
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"farside.games.env needs {error.name}. Install Farside with its `research` extra.", name=error.name
    ) from None

__all__ = ["GameEnv", "env"]
