"""The stock chooser: equations 1-4, and the lazy store of beliefs that makes it fast."""
