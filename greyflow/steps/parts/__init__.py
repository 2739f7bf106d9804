"""Pieces that steps are made of: shared checks, option types and report sections."""
