"""Report templates, styles and the English and Chinese text."""
