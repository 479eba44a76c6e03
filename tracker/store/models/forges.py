"""Tables for forges."""
