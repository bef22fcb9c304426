"""Celestial Bodies, by linkreincarnate: hide a galaxy, probe your rivals', and lie about what they find."""

from farside.games.celestial_bodies.game import CelestialBodies

__all__ = ["CelestialBodies"]
