"""Notifications. `audience` says who hears of an event and `telling` stores that, to be read or mailed."""
