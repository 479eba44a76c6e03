"""The fixed suite: a catalogue that needs no torch, and bodies that workers load as `laptime_suite`."""
