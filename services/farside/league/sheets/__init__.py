"""Rosters in and spreadsheets out."""
