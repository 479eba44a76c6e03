"""Tables for aliases."""
