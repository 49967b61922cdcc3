"""How calls reach an adapter: the same JSON-RPC lines, in this process or to a child."""
