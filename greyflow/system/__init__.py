"""Plumbing with no knowledge of flows: bytes, hashes and the installation."""
