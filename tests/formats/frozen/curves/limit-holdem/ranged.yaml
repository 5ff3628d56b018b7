format: 1
origin: starting values
caution: 0.0
bet_from: 0.6
call_from: 0.25
rounds:
  preflop:
    steepness: 120.0
    future_betting: 0.5
    raise_cost: 0.05
    call_cost: 0.03
  flop:
    steepness: 120.0
    future_betting: 0.5
    raise_cost: 0.05
    call_cost: 0.03
  turn:
    steepness: 120.0
    future_betting: 0.5
    raise_cost: 0.05
    call_cost: 0.03
  river:
    steepness: 120.0
    future_betting: 0.5
    raise_cost: 0.05
    call_cost: 0.03
