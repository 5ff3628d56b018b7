format: 1
origin: bpp train curves --agent classic --game limit-holdem --seats 2 --against rules --against odds --against call --against raise --generations 23 --population 8 --hands 2000 --seed 1
bluff_rate: 0.02
rounds:
  preflop:
    fold_steepness: 44.01
    call_steepness: 58.89
    future_betting: 0.6266
  flop:
    fold_steepness: 8.446
    call_steepness: 46.04
    future_betting: 1.892
  turn:
    fold_steepness: 2.587
    call_steepness: 53.29
    future_betting: 1.968
  river:
    fold_steepness: 13.1
    call_steepness: 57.9
    future_betting: 0.7747
