"""Carries calls to an adapter as JSON-RPC lines, within this process or to a child process."""
