"""Causes that moderators make of accepted answers."""
