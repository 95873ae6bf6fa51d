"""Rooms, in which people take seats in a running herding model. Nothing here knows the web."""
