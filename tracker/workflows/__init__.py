"""What happens when a push, a result or a request for work arrives. Each owns its transactions."""
