"""Tables for triage."""
