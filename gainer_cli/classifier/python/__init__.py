"""What the estimators share: from Python's values to tables, and back."""
