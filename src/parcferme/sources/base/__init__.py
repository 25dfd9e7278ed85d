"""What every reader of inputs shares."""
