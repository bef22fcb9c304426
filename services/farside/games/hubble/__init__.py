"""Hubble: fly the space telescope over face-down images, and keep it healthy, funded and productive."""

from farside.games.hubble.game import Hubble

__all__ = ["Hubble"]
