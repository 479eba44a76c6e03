"""The demo: a real repository, a real server and a real agent."""
