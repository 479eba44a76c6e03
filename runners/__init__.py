"""Everything that runs the code under test: checkouts, workers, the pairing loop and the agent."""
