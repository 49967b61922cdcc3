"""The `budget` profile: five limits on what a session may spend."""
