format: 1
origin: starting values
bluff_rate: 0.05
rounds:
  preflop:
    fold_steepness: 8.0
    call_steepness: 12.0
    future_betting: 0.5
  flop:
    fold_steepness: 8.0
    call_steepness: 12.0
    future_betting: 0.5
  turn:
    fold_steepness: 8.0
    call_steepness: 12.0
    future_betting: 0.5
  river:
    fold_steepness: 8.0
    call_steepness: 12.0
    future_betting: 0.5
