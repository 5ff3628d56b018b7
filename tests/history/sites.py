"""Our hands in the formats that bpp only reads."""

from bpp.cards.notation import format_cards
from bpp.game.showdown import uncalled

_GAME_NAMES = {"limit": "Limit", "pot-limit": "Pot Limit", "no-limit": "No Limit"}


def pokerstars_text(hand, money=str, site="PokerStars", time="2026/01/31 9:05:00"):
    """The hand as the player in seat 0 would have it."""
    rules, state, names = hand.rules, hand.state, hand.players
    stakes = rules.bet_sizes[1:3] if rules.structure == "limit" else (rules.big_blind // 2, rules.big_blind)
    game = f"Hold'em {_GAME_NAMES[rules.structure]} ({money(stakes[0])}/{money(stakes[1])})"
    lines = [f"{site} Hand #{hand.id}:  {game} - {time} ET", "Table 'Home' 9-max Seat #1 is the button"]
    seats = sorted(((seat + 1) % rules.seats + 1, seat) for seat in range(rules.seats))
    lines += [f"Seat {at}: {names[seat]} ({money(rules.stacks[seat])} in chips)" for at, seat in seats]
    lines += [f"{names[seat]}: posts the ante {money(ante)}" for seat, ante in enumerate(rules.antes)]
    small, big = (1, 0) if rules.seats == 2 else (0, 1)
    lines += [f"{names[small]}: posts small blind {money(rules.blinds[small])}"]
    lines += [f"{names[big]}: posts big blind {money(rules.blinds[big])}"]
    lines += ["*** HOLE CARDS ***", f"Dealt to {names[0]} [{format_cards(hand.holes[0], ' ')}]"]
    for street in range(state.round + 1):
        if street:
            cards = [hand.board[:3]] if street == 1 else [hand.board[: street + 1], hand.board[street + 1 : street + 2]]
            dealt = " ".join(f"[{format_cards(some, ' ')}]" for some in cards)
            lines.append(f"*** {rules.round_names[street].upper()} *** {dealt}")
        for move in (move for move in state.moves if move.before.round == street):
            to = move.before.bets[move.seat] + move.paid
            amounts = {"call": f" {money(move.paid)}", "bet": f" {money(to)}"}
            amounts["raise"] = f" {money(max(to - move.before.highest, 0))} to {money(to)}"
            lines.append(f"{names[move.seat]}: {move.verb}s{amounts.get(move.verb, '')}")
    back = uncalled(state)
    lines += [f"Uncalled bet ({money(chips)}) returned to {names[seat]}" for seat, chips in enumerate(back) if chips]
    lines += [f"{names[s]}: shows [{format_cards(hand.holes[s], ' ')}]" for s in state.live if state.is_showdown]
    won = [net + spent - returned for net, spent, returned in zip(hand.payoffs, state.spent, back, strict=True)]
    lines += [f"{names[seat]} collected {money(chips)} from pot" for seat, chips in enumerate(won) if chips]
    return "\n".join([*lines, "*** SUMMARY ***", f"Total pot {money(sum(won))} | Rake {money(0)}", "", ""])


def write_irc_month(folder, hands):
    (folder / "pdb").mkdir(parents=True)
    files = {}
    for number, hand in enumerate(hands):
        state, when, seats = hand.state, 800_000_000 + 60 * number, len(hand.players)
        after = [*(move.before for move in state.moves), state]
        pots = [next((f"{len(s.live)}/{s.pot}" for s in after if s.round >= street), "0/0") for street in (1, 2, 3)]
        row = (
            f"{when} 1 {number} {seats} {' '.join(pots)} {len(state.live)}/{state.pot} {format_cards(hand.board, ' ')}"
        )
        files.setdefault("hdb", []).append(row)
        files.setdefault("hroster", []).append(f"{when} {seats} {' '.join(sorted(hand.players))}")
        for seat, name in enumerate(hand.players):
            letters = ["B" * bool(hand.rules.blinds[seat]), "", "", ""]
            for move in (move for move in state.moves if move.seat == seat):
                all_in = move.paid == move.before.behind[seat]
                letters[move.before.round] += ("k" if move.verb == "check" else move.verb[0]) + "A" * all_in
            chips = hand.rules.stacks[seat], state.spent[seat], state.spent[seat] + hand.payoffs[seat]
            cards = format_cards(hand.holes[seat] * hand.shown[seat], " ")
            words = [name, when, seats, seat + 1, *(street or "-" for street in letters), *chips, cards]
            files.setdefault(f"pdb/pdb.{name}", []).append(" ".join(map(str, words)))
    for name, rows in files.items():
        (folder / name).write_text("\n".join(rows) + "\n", "utf-8")


def public(hand):
    """What any log of the hand must agree on."""
    shown = [hole for hole, up in zip(hand.holes, hand.shown, strict=True) if up]
    return hand.players, hand.betting, hand.board, shown, hand.payoffs, hand.rules.stacks, hand.rules.blinds
