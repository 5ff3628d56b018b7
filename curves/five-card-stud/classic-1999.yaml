format: 1
origin: starting values
bluff_rate: 0.05
rounds:
  second-street:
    fold_shift: 0.05
    call_shift: -0.1
    raise_shift: 0.3
    future_betting: 0.5
  third-street:
    fold_shift: 0.05
    call_shift: -0.1
    raise_shift: 0.3
    future_betting: 0.5
  fourth-street:
    fold_shift: 0.05
    call_shift: -0.1
    raise_shift: 0.3
    future_betting: 0.5
  fifth-street:
    fold_shift: 0.05
    call_shift: -0.1
    raise_shift: 0.3
    future_betting: 0.5
