"""From beliefs to an action: expected winnings, betting curves and bluffing."""
