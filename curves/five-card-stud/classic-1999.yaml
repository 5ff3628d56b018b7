format: 1
origin: bpp train curves --agent classic-1999 --game five-card-stud --seats 2 --against rules --against odds --generations 9 --population 8 --hands 1000 --seed 1
bluff_rate: 0.02445
rounds:
  second-street:
    fold_shift: -0.1762
    call_shift: -0.3297
    raise_shift: 0.4366
    future_betting: 0.601
  third-street:
    fold_shift: -0.01472
    call_shift: 0.2906
    raise_shift: 0.2256
    future_betting: 0.4834
  fourth-street:
    fold_shift: 0.06062
    call_shift: -0.1669
    raise_shift: 0.4878
    future_betting: 1.324
  fifth-street:
    fold_shift: 0.2767
    call_shift: -0.2072
    raise_shift: 0.4662
    future_betting: 1.092
