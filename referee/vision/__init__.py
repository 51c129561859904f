"""From pixels to readings: frame sources, seats, motion, landmarks and the classifier."""
