"""Reads users' files into records. It parses values; the SQL decides which are events."""
