"""Laptime's words as types: the wire format and laptime.toml."""
