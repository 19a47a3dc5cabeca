# Superset's export format. `hexlake dashboard` fills in the placeholders and zips this folder.
version: 1.0.0
type: Dashboard
