"""Does culture trump strategy? A new strategy spreads by contact, and is given up."""
