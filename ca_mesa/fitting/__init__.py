"""Fit the learning rules to people's choices by maximum likelihood."""
