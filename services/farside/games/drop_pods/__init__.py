"""Drop Pods, by jpwoo: load pods in secret, lose track of them, and race to tow them home."""

from farside.games.drop_pods.game import DropPods

__all__ = ["DropPods"]
