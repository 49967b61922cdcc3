"""The profile `agent`. `ctxspec.agents` runs the agent, and this package judges its requests."""
