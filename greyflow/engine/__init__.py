"""Plans, runs and caches flows. It knows no step by name."""
