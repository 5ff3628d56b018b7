"""ACPC, PHH, IRC and CSV as others write them."""

import io
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pandas as pd
import pytest

from bpp.base.errors import NotationError
from bpp.game.games import LIMIT_HOLDEM, holdem
from bpp.history.amounts import parse_amount
from bpp.history.reading import read_hands
from bpp.history.writing import write_hands
from tests.history.games import GAMES, random_hands
from tests.history.sites import public, write_irc_month

HEADER = "# name/game/hands/seed {} /games/holdem.limit.2p.reverse_blinds.game 2 7\n"
STATE = "STATE:0:rc/cc/crc/cc:AsAd|KsKd/2c7d9h/Js/3s:40|-40:ann|bob\n"
PHH = """variant = "NT"
antes = [0, 0, 0]
blinds_or_straddles = [1, 2, 0]
min_bet = 2
starting_stacks = [100, 100.50, 30]
actions = [
  "d dh p1 ????", "d dh p2 AsAd", "d dh p3 ????",  # the deal
  "p3 cbr 30 # all in", "p1 f", "p2 cc",
  "p3 sm KsKd", "p2 sm -",
  "d db 2c7d9h", "d db Js", "d db 3s",
]
players = ["ann", "bob", "cy"]
"""
CSV = """hand,player,action,amount,cards
1,Bob,small blind,0.50,
1,Ann,big blind,1,
1,Bob,raise,2,As Kd
1,Ann,call,,
1,,board,,2c 7d 9h
1,Ann,check,,
1,Bob,bet,,
1,Ann,fold,,
"""


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        *[("1 480", "1480"), ("368,55", "368.55"), ("$1,480.50", "1480.5"), ("1.480,50 €", "1480.5")],
        *[("1,480", "1480"), ("0.125", "0.125"), ("1'000'000", "1000000"), ("Rs. 1,00,000", "100000"), ("-$5", "-5")],
    ],
)
def test_local_number_formats(text, amount):
    assert parse_amount(text) == Decimal(amount)


@pytest.mark.parametrize("text", ["", ".", "1,2,3", "1.2.3", "12 34", "1e50", "nan", "9" * 40, "1.32k"])
def test_what_is_no_amount(text):
    with pytest.raises(NotationError):
        parse_amount(text)


def test_acpc_heads_up_limit_is_the_default_game(one):
    hand = one(STATE)
    assert (hand.rules, hand.players, hand.payoffs, hand.shown) == (LIMIT_HOLDEM, ("ann", "bob"), (40, -40), (1, 1))


def test_deepstack_and_pluribus_lines(one):
    assert one("STATE:9:r250f:2c3d|AsAd:-100|100:DeepStack|a.b # 1479000000.25\n").players == ("DeepStack", "a.b")
    cards = "2c3c|4c5c|AsKs|AdKd|6c7c|8c9c/2d7hQh/Jc/3h"
    hand = one(f"STATE:3:r10000cffff///:{cards}:-50|-100|75|75|0|0:a|b|c|d|e|f\n")
    assert (hand.rules.stacks[0], hand.payoffs[2]) == (10_000, 75)


def test_acpc_stakes_are_worked_out_or_taken_from_the_game_file(read, tmp_path):
    log = "STATE:0:f:2c3d|AsAd:1|-1:a|b\nSTATE:1:r400c///:2c3d|AsAd/5h7d9h/Js/Ks:-400|400:b|a\n"
    assert [(hand.rules.blinds, hand.rules.stacks) for hand in read(log)[0]] == [((2, 1), (400, 400))] * 2
    game = "limit\nnumPlayers=2\nnumRounds=4\nblind=1 3\nraiseSize=3 3 9 9\nnumSuits=4\nnumRanks=13\nnumHoleCards=2\n"
    (tmp_path / "own.game").write_text(game + "numBoardCards=0 3 1 1\n", "utf-8")
    (hand,), _ = read("# name/game/hands/seed m own.game 1 0\nSTATE:0:rf:2c3d|AsAd:3|-3:a|b\n")
    assert hand.rules.blinds == (1, 3)


def test_acpc_splits_pay_fractions(one):
    hand = one("STATE:0:cfc/cc/cc/cc:2c3d|2d3h|2h3c/AsKsQs/Js/Ts:-5|2.5|2.5:a|b|c\n")
    assert hand.payoffs == (-5, Fraction(5, 2), Fraction(5, 2))


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("40|-40", "-40|40", "but the play gives"),
        ("40|-40", "40|-30", "add up"),
        ("AsAd|KsKd", "KsKd|AsAd", "but the play gives"),
        ("/3s", "/As", "As appears twice"),
        ("/3s", "", "board cards"),
        ("crc/cc", "crc/c", "cut short"),
        ("rc/cc", "rrrrc/cc", "capped"),
        ("AsAd|KsKd", "As|Ks", "not hold'em"),
        (":ann|bob", "", "six fields"),
        ("STATE:", "TATE:", "does not start with STATE"),
    ],
)
def test_a_damaged_acpc_line_is_skipped_even_after_a_sound_one_like_it(read, old, new, reason):
    hands, reader = read(STATE + STATE.replace(":0:", ":1:").replace(old, new))
    (skip,) = reader.skipped
    assert (len(hands), skip.line) == (1, 2) and reason in skip.reason


def test_a_name_that_the_end_of_the_file_cuts_is_not_a_new_player(read):
    assert "ends in the middle" in read(STATE + STATE.replace(":0:", ":1:")[:-2])[1].skipped[0].reason


def test_repeats_count_once_but_twins_and_other_matches_do_not(read):
    match = HEADER.format("one") + STATE + "SCORE:40|-40:ann|bob\n"
    twin = HEADER.format("one") + STATE.replace("ann|bob", "bob|ann")
    hands, reader = read(match + match + twin + match.replace("one", "two"))
    assert (len(hands), reader.hands_repeated, reader.warnings) == (3, 1, [])
    assert "do not add up to this SCORE" in read(match.replace("SCORE:40|-40", "SCORE:50|-50"))[1].warnings[0]


def test_phh_as_people_type_it(one):
    hand = one(PHH)
    assert (hand.payoffs, hand.unit, hand.shown) == ((-100, 3100, -3000), Decimal("0.01"), (False, True, True))


@pytest.mark.parametrize(
    ("result", "net"),
    [("winnings = [0, 0, 0]", 3100), ("winnings = [0, 58, 0]", 2800), ("finishing_stacks = [99, 130, 0]", 2950)],
)
def test_phh_results_give_the_rake(one, result, net):
    assert one(PHH + result).payoffs[1] == net


def test_phh_winnings_with_or_without_the_uncalled_bet(one):
    steal = PHH[: PHH.index("actions")] + "actions = ['p3 cbr 30', 'p1 f', 'p2 f']\n"
    assert (
        one(steal + "winnings = [0, 0, 5]").payoffs == one(steal + "winnings = [0, 0, 33]").payoffs == (-100, -200, 300)
    )


def test_a_small_raise_that_puts_the_others_all_in_is_allowed(one):
    short = PHH.replace("[100, 100.50, 30]", "[3, 3, 30]").replace("cbr 30", "cbr 3")
    assert one(short).payoffs == (-1, 4, -3)


def test_the_manuals_table(one):
    manual = (Path(__file__).parents[2] / "docs" / "formats.md").read_text("utf-8")
    hand = one(manual.partition("```csv\n")[2].partition("```")[0])
    assert (hand.betting, hand.payoffs) == ("r6c/cr14f", (-6, 6))


def test_a_phh_showdown_without_cards_or_result_is_flagged(read):
    (hand,), reader = read(PHH.replace("AsAd", "????").replace("KsKd", "????"))
    assert hand.info["result"] == "unknown" and "split evenly" in reader.warnings[0]


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('"NT"', '"NS"', "another game: short-deck"),
        ("cbr 30", "cbr 3", "cannot raise to"),
        ('"p1 f", "p2 cc"', '"p2 cc", "p1 f"', "out of turn"),
        ("min_bet = 2", "min_bet = 'two'", "cannot hold"),
        ("min_bet = 2", "min_bet = ", "not valid TOML"),
        ("min_bet = 2", "min_bet = " + "[" * 5000, "nested deeper"),
        ("players", "winnings = [0, 0, 61]\nplayers", "but the play gives"),
        ("players", "finishing_stacks = [99, 140, 0]\nplayers", "add up"),
        ("players", "_bpp = '{\"format\": 2}'\nplayers", "upgrade bpp"),
    ],
)
def test_one_bad_table_of_a_phhs_spoils_no_other(read, old, new, reason):
    hands, reader = read(f"[1]\n{PHH.replace(old, new)}\n[2]\n{PHH}\n[3]\n{PHH}")
    (skip,) = reader.skipped
    assert ([hand.id for hand in hands], skip.line) == (["2", "3"], 1) and reason in skip.reason


@pytest.mark.parametrize(("seats", "small", "big"), [(2, 5, 10), (4, 10, 20), (3, 10, 25)])
def test_irc_limit_months_at_any_stakes(tmp_path, seats, small, big):
    rules = replace(holdem("limit", seats, small, big), stacks=(5000,) * seats)
    if seats == 2:
        rules = replace(rules, blinds=(small, big), first_to_act=(0, 0, 0, 0), caps=(None,) * 4)
    hands = random_hands(rules, 60, names=["[]", "a^b", "c`", "d"])
    write_irc_month(tmp_path / "199601", hands)
    for source in (tmp_path, tmp_path / "199601" / "hdb"):
        assert [public(hand)[:-1] for hand in read_hands(source)] == [public(hand)[:-1] for hand in hands]


def test_irc_no_limit_sizes_follow_from_the_totals_or_are_flagged(tmp_path):
    hands = random_hands(replace(holdem("no-limit", 3, 5, 10), stacks=(700, 1500, 3000)), 150, names=["a", "b", "c"])
    write_irc_month(tmp_path / "nolimit", hands)
    reader = read_hands(tmp_path)
    found = list(reader)
    assert reader.skipped == [] and "is a guess" in reader.warnings[0]
    assert [hand.payoffs for hand in found] == [hand.payoffs for hand in hands]
    exact = [
        (ours.betting, theirs.betting) for ours, theirs in zip(found, hands, strict=True) if "sizes" not in ours.info
    ]
    assert len(exact) > 30 and all(ours == theirs for ours, theirs in exact)


def test_irc_quits_are_no_decisions_and_broken_joins_are_skipped(tmp_path):
    (tmp_path / "hdb").write_text("800000000 1 1 2 0/0 0/0 0/0 1/15\n800000060 1 2 2 0/0 0/0 0/0 1/15\n", "utf-8")
    (tmp_path / "pdb.a").write_text("a 800000000 2 1 BQ - - - 90 5 0\na 800000060 2 1 Bf - - - 90 5 0\n", "utf-8")
    (tmp_path / "pdb.b").write_text("b 800000000 2 2 B - - - 90 10 15\n", "utf-8")
    reader = read_hands(tmp_path)
    (hand,) = reader
    assert (hand.betting, hand.forced, list(hand.decisions(0))) == ("f", {0}, [])
    assert [(skip.line, "do not join" in skip.reason) for skip in reader.skipped] == [(2, True)]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace(",", ";").replace(".", ","),
        lambda text: text.replace(",", "\t"),
        lambda text: "My hands, 2026\n\n" + text.replace("\n", "\n,,,,\n") + "Exported today\n",
        lambda text: text.replace("hand,player,action", " Hand ID ,PLAYER,Action").replace("raise", "RAISES"),
        lambda text: text.replace("\n1,", "\n,").replace("\n,", "\n1,", 1),
    ],
)
def test_csv_as_spreadsheets_save_it(one, change):
    hand = one(CSV)
    assert (hand.players, hand.betting, hand.payoffs, hand.holes[1]) == (
        ("Ann", "Bob"),
        "rc/crf",
        (-200, 200),
        (51, 45),
    )
    assert one(change(CSV)) == hand


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("check", "dance", "unknown action 'dance'"),
        ("raise,2", "raise,7", "no game column"),
        ("0.50", "0,50", "cannot read|unknown card|more cells"),
        ("1,Ann,fold,,\n", "", "cut short"),
    ],
)
def test_csv_mistakes(why_not, old, new, reason):
    found = why_not(CSV.replace(old, new))
    assert any(words in found for words in reason.split("|"))


def test_an_amount_that_could_be_either_is_not_guessed(why_not):
    assert "thousands or decimals" in why_not(
        CSV.replace("0.50", "1.000").replace(",1,", ",2.000,").replace(",2,", ",,")
    )


@pytest.mark.parametrize("game", ["limit", "potlimit", "stud-4"])
def test_dataframes(tmp_path, game):
    hands = random_hands(GAMES[game], 20, names=["17", "4", "200", "9"])
    write_hands(tmp_path / "hands.csv", hands)
    assert list(read_hands(pd.read_csv(tmp_path / "hands.csv"))) == hands
    assert next(read_hands(pd.read_csv(io.StringIO(CSV), index_col="hand"))).id == "1"
