"""The work loop, recovery, isolation of analysis, and the canary."""
