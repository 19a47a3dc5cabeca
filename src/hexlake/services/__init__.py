"""Installs and runs the local services, and prepares those of the user's own."""
