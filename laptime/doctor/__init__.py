"""What `laptime doctor` looks at. Nothing here creates or migrates a database, or changes a setting."""
