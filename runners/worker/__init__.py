"""The process that runs a case. It needs only the standard library of the measured project's Python 3.10+."""
