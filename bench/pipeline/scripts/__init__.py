"""What a user would write for one file. Each takes a CSV file and a folder, and uses every core."""
