"""Records and replays `spec/vectors/`, which pins what each spec version does."""
