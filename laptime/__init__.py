"""Laptime's public Python names. Every other module is internal."""
