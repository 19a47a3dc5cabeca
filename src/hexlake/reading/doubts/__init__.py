"""What looks wrong in a file that could be read, and what would settle it."""
