"""From blocks to documents. It knows no method."""
