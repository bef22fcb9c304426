"""Escape Pod One Launching, by Stephanie Bryant (CC BY): thirty hidden seconds to reach a pod."""

from farside.games.escape_pod.game import EscapePod

__all__ = ["EscapePod"]
