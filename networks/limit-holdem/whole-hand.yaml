# The dynamic network of the full-resolution player. Each node lists its parents.
# The fast inference is written for exactly these arcs, so this file declares them and cannot change them.
format: 1

# Once in a hand. OPP_Cards is hidden, and has a state for each of the 1,326 holdings.
hand:
  BPP_Cards: []
  OPP_Cards: [BPP_Cards]

# Once for each round that is reached. Strength has 16 classes.
round:
  Board: [BPP_Cards, OPP_Cards]
  Strength: [OPP_Cards, Board]

# Once for each action of the opponent. Betting is all that was bet before it. The table of Sound_Action is
# equilibrium.npz, and that of OPP_Action is learned for each opponent.
action:
  Betting: []
  Sound_Action: [OPP_Cards, Board, Betting]
  OPP_Action: [Sound_Action, Strength, Betting]
