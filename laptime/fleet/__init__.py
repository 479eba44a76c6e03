"""Agents on a Ray cluster. Only `keeping` imports Ray, which is an optional extra."""
