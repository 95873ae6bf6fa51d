"""The model as a researcher would write it without ca-mesa. Speed is measured against these."""
