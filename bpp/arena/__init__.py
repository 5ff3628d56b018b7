"""Matches, luck removal, tuning, and reviews of played hands."""
