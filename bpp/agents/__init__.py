"""The players: small compositions of beliefs and decisions, and the registry of their names."""
