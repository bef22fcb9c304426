"""The `farside` command."""
