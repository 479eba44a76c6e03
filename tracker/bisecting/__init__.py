"""A bisection as the command and the service share it: its range, its way into merges, and its words."""
