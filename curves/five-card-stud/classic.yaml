format: 1
origin: starting values
bluff_rate: 0.05
rounds:
  second-street:
    fold_steepness: 8.0
    call_steepness: 12.0
    future_betting: 0.5
  third-street:
    fold_steepness: 8.0
    call_steepness: 12.0
    future_betting: 0.5
  fourth-street:
    fold_steepness: 8.0
    call_steepness: 12.0
    future_betting: 0.5
  fifth-street:
    fold_steepness: 8.0
    call_steepness: 12.0
    future_betting: 0.5
