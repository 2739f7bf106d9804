"""From YAML to a flow, with a line and column for every value."""
