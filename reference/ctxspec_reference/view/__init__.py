"""Planning which spans of the stored history the model sees, within a budget."""
