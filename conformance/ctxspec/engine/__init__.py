"""Runs cases, judges their traces, and adds the findings up to results."""
