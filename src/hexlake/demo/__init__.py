"""The demo's simulated city."""
