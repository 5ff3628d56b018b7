"""Heads-up limit hold'em as a game to solve: card abstraction, CFR, the stored strategy and best response."""
