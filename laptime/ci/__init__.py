"""The parts of `laptime ci`."""
