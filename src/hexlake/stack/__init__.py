"""The local services: their configuration, processes and health."""
