"""Benchmarks that are shell commands: whole processes take turns, and their output gives the cases."""
