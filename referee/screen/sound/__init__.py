"""The voice, the beeps, a little music and the crowd."""
