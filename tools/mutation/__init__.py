"""Mutation testing of the reference with cosmic-ray. The conformance suite is the only test."""
