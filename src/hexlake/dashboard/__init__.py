"""The dashboard for Apache Superset, and a local Superset to show it in."""
