"""Instructions and history through compactions, faults and restarts, tested in whole turns."""
