"""The ways to give an agent a turn: one process for each, or the Agent Client Protocol."""
