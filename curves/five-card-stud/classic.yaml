format: 1
origin: bpp train curves --agent classic --game five-card-stud --seats 2 --against rules --against odds --generations 9 --population 8 --hands 1000 --seed 1
bluff_rate: 0.0201
rounds:
  second-street:
    fold_steepness: 3.144
    call_steepness: 4.677
    future_betting: 0.8644
  third-street:
    fold_steepness: 5.022
    call_steepness: 18.95
    future_betting: 0.6876
  fourth-street:
    fold_steepness: 5.731
    call_steepness: 17.03
    future_betting: 0.4876
  fifth-street:
    fold_steepness: 12.82
    call_steepness: 10.58
    future_betting: 0.4352
