"""Installs the services and builds our jars, in a cache that all of a user's homes share."""
