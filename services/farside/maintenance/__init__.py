"""Keeping data: backup, restore, rebuild and health. These work on the store directly."""
