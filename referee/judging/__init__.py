"""From readings to throws and faults: pure functions of timestamps."""
