"""A usage meter that stays correct across a reset."""
