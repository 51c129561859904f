"""The match's state machine, and what is built on it: the host's play, the kiosk, calibration."""
