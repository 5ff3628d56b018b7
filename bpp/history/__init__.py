"""Hand histories: logs are read into `Hand`s, and `Hand`s are written as logs."""
