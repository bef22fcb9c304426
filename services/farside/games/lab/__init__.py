"""Offline tools. They play through the same referee as a hosted match."""
