"""What every layer may use: errors, progress, times and SQL text."""
