"""What all estimators share: their base classes, input checks, errors, scores and weights."""
