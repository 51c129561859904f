"""The one loop from frames to events, shared by every command that referees."""
