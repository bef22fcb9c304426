"""Backup, restore, rebuild and status. These work on the store directly."""
