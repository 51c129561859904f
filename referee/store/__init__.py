"""What is kept on disk: settings, profiles, history and recordings."""
