"""An agent at work: its scratch folders, its tool, calibration, and the steps of a case."""
