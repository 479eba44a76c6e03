"""The domain: types, statistics, storage and workflows."""
