"""Deep Scan, by Brykovian: navigate to planets and collect canisters whose contents few have seen."""

from farside.games.deep_scan.game import DeepScan

__all__ = ["DeepScan"]
