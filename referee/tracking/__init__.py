"""People and hands through time: whose throw it is, and when."""
