"""Runs the pinned agents, confirms each finding from the raw requests, and writes the page."""
