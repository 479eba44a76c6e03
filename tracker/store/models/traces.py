"""Tables for traces."""
