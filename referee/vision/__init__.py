"""The networks, the classifier and profiles: one picture in, hands and faces out."""
