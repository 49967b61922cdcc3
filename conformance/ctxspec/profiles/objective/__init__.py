"""The `objective` profile: keeping the user's goal unchanged through resets and handoffs."""
