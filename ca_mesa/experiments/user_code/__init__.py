"""A user's chooser class or learning rule, as one module that a folder keeps and workers run."""
