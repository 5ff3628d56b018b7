"""The one rules engine: rules as data, the betting, one seat's view, a finished hand, and the agent protocol."""
