"""The pages of the learning models."""
