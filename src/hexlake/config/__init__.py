"""The settings and the project folder."""
