"""Keeping each fact for as long as its durability class says."""
