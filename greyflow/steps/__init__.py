"""The built-in steps: one plugin class to a module."""
