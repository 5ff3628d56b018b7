format: 1
origin: starting values
greed: 0.8
evidence_needed: 1.0
evidence_scale: 6.0
rounds:
  preflop:
    steepness: 80.0
    openness: 0.05
  flop:
    steepness: 80.0
    openness: 0.05
  turn:
    steepness: 60.0
    openness: 0.05
  river:
    steepness: 60.0
    openness: 0.05
