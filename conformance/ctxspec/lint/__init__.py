"""Checks logs of the requests that an agent really sent."""
