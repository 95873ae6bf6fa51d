"""The pages of the herding model."""
