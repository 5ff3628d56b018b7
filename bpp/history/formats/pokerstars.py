"""PokerStars text, and the sites and converters that imitate it: GGPoker, Run It Once, PokerBros and others."""

import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from bpp.base.errors import BppError, NotationError, UnsupportedError
from bpp.cards.notation import Cards
from bpp.game.actions import CALL, FOLD, Action
from bpp.game.betting import Betting
from bpp.game.hand import Hand
from bpp.game.showdown import uncalled
from bpp.history.amounts import CENT, ONE, format_amount, parse_amount, whole_chips
from bpp.history.cards import known_cards, merged
from bpp.history.posts import ANTE, BIG, DEAD, POST, SMALL, STRADDLE, rules_from_posts
from bpp.history.replay import LEAVE, Leeway, replay
from bpp.history.results import checked
from bpp.history.text import MAX_HAND_LINES, Skip, Text

_I = re.IGNORECASE
_START = re.compile(r"(?:hand|game) ?# ?([a-z]{0,4}[0-9][0-9a-z-]{0,30}):\s+(?!table )(?=\S)", _I)
_SITE = re.compile(r"(pokerstars|full tilt|run it once|[a-z]*poker[a-z]*)(?: [a-z]+){0,3} ?$", _I)
_GAME = re.compile(
    r"(6\+\s|split |\w+ deck |showtime |swap |tempest )?hold.?em\s+(no[ -]?limit|pot[ -]?limit|(?:fixed )?limit)(.{0,10})",
    _I,
)
_OTHER_GAME = re.compile(
    r"omaha|plo\b|(?:\d card )?(?:stud|draw)|triple draw|single draw|razz|badugi|courchevel|short ?deck|fusion", _I
)
_STAKES = re.compile(
    r"\((?:ante [^,]{1,20}, )?([^()/]{1,24})/([^()/]{1,24}?)(?: - ([^()/]{1,24}) cap\b[^()]*| [A-Z]{3,4})?\s*[)(/]", _I
)
_TIME = re.compile(r"(\d{4})[/-](\d\d?)[/-](\d\d?)[- ]+(\d\d?):(\d\d)(?::(\d\d))?")
_TABLE = re.compile(r"table (?:id )?'(.{0,200})'", _I)
_SEAT = re.compile(r"seat (\d{1,2}): (.{1,100}) \(([^()]{1,30}?) in chips(?:, [^()]{1,40})?\)", _I)
_STREET = re.compile(
    r"\*\*\* ?(first |second |third )?(hole cards|pre-?flop|flop|turn|river|show ?down|summary) ?\*\*\*(.*)", _I
)
_BRACKETS = re.compile(r"\[([^\[\]]{0,40})\]")
_AMOUNT = r"(.{1,30}?)(?: and is all.in| and has reached the .{1,30} cap| \(disconnect\))*"
_BET = re.compile(rf"(calls|bets|raises(?: .{{1,30}})? to) {_AMOUNT}")
_POST = re.compile(
    rf"(?:posts (?:the |a )?)?(ante|small blind|big blind|small & big blinds|straddle|missed blind|dead blind|) ?{_AMOUNT}"
)
_SIDE_DEAL = re.compile(
    r"(pays? (?:cashout risk|premium)|receives cashout|gets? a compensation)[^()]{0,40}\((.{1,30})\)"
)
_COLLECTED = re.compile(r"(.{1,100}) collected (.{1,30}) from (?:the )?(?:main |side )?pot\b", _I)
_RETURNED = re.compile(r"uncalled bet \((.{1,30}?)\) returned to (.+)", _I)
_CASHED_OUT = re.compile(r"(.{1,100}) cashed out the hand for ([^|]{1,30})", _I)
_DEALT = re.compile(r"dealt to (.{1,100}) \[([^\[\]]{0,40})\]", _I)
_SHOWS = re.compile(r"(.{1,100}) shows \[([^\[\]]{0,40})\]", _I)
_ADDED = re.compile(r"(?:stp added:|cash drop to pot ?: total) (.{1,30})", _I)
_TOTAL = re.compile(r"total pot (.{1,30}?)(?: main pot|\s*\||$)", _I)
_FEES = re.compile(r"\| (?:rake|jackpot|bingo|fortune|tax|fee) ([^|]{1,30})", _I)
_SUMMARY_CARDS = re.compile(r"(showed|mucked) \[([^\[\]]{0,40})\]", _I)
_SUMMARY_WON = re.compile(r"\b(?:won|collected) \(([^()]{1,30})\)", _I)

_ROUNDS = {"flop": 1, "turn": 2, "river": 3}
_POSTS = {"ante": ANTE, "small blind": SMALL, "big blind": BIG, "straddle": STRADDLE, "": POST}
_CURRENCIES = {"$": "USD", "€": "EUR", "£": "GBP", "¥": "CNY", "₹": "INR", "Rs": "INR"}
_SITES = {"poker": "GGPoker", "pokerstars": "PokerStars"}

Block = tuple[int, list[str]]


def recognises(head: str) -> bool:
    return any(_start_of_hand(line) is not None for line in head.split("\n") if "#" in line)


def read(text: Text) -> Iterator[Hand | Skip]:
    blocks = _blocks(text)
    first = list(islice(blocks, 2))
    blocks = chain(first, blocks)
    times = [_time(lines[0]) for _, lines in first]
    if len(times) == 2 and times[0] > times[1] > "" and first[0][1][0].lower().startswith("poker hand"):
        blocks = reversed(list(blocks))  # GGPoker lists a session's newest hand first
    for line, lines in blocks:
        yield text.attempt(line, _hand, lines)


def _start_of_hand(line: str) -> int | None:
    """Where a hand's header starts in `line`. In a damaged file that can be in the middle."""
    match = _START.search(line, 0, 400)
    if match is None or (line.endswith('"') and ' said, "' in line) or line.startswith("Full Tilt Poker Game"):
        return None
    site = _SITE.search(line, 0, match.start())
    return site.start() if site else 0


def _blocks(text: Text) -> Iterator[Block]:
    start, lines = 0, list[str]()
    for number, line in enumerate(map(str.strip, text.lines()), 1):
        if "#" in line and (at := _start_of_hand(line)) is not None:
            if lines:
                yield start, lines
            start, lines = number, [line[at:]]
        elif line and 0 < len(lines) <= MAX_HAND_LINES:
            lines.append(line)
    if lines:
        yield start, lines


class _FractionError(NotationError):
    """An amount is not whole in the unit that was tried."""


class _Header(NamedTuple):
    game: str
    stakes: tuple[str, str]
    cap: str | None
    currency: str


def _time(header: str) -> str:
    found = _TIME.search(header)
    return "{}-{:0>2}-{:0>2} {:0>2}:{}:{}".format(*found.groups("00")) if found else ""


@lru_cache(maxsize=256)
def _header(about: str) -> _Header:
    """What a header says between the hand's number and its time."""
    games = list(_GAME.finditer(about))
    if not games or games[-1][1]:
        other = _OTHER_GAME.search(about)
        name = f"{games[-1][1]}hold'em" if games else other[0] if other else None
        raise UnsupportedError(
            f"another game: {name}" if name else "the header names no game that bpp knows, in English"
        )
    structure = re.sub("[ -]|fixed", "", games[-1][2].lower())
    if games[-1][3].lower().startswith(" pre-flop"):  # pot-limit before the flop only
        structure = "nolimit"
    if not (stakes := _STAKES.search(about, games[-1].end(2))):
        raise NotationError("the header gives no stakes")
    currency = next((code for sign, code in _CURRENCIES.items() if sign.lower() in stakes[1].lower()), "")
    return _Header(f"{structure}-holdem", (stakes[1], stakes[2]), stakes[3], currency)


@lru_cache(maxsize=1 << 14)
def _chips(text: str, unit: Decimal) -> int:
    amount = parse_amount(text.upper().replace("RS", "Rs"))
    if amount < 0:
        raise NotationError(f"cannot read the amount {text!r}")
    if amount % unit:
        raise _FractionError(f"{text} has too many decimal places")
    return whole_chips(amount, unit)


@lru_cache(maxsize=1 << 14)
def _deed(words: str, unit: Decimal) -> tuple[str, Action | Cards | str | None, int | None]:
    """What follows a player's name and a colon: its kind, its action, cards or post, and its chips."""
    words = " ".join(words.lower().split())
    verb = words.partition(" ")[0]
    if verb in ("folds", "checks"):
        return ("act", CALL, 0) if verb == "checks" else ("act", FOLD, None)
    if verb in ("calls", "bets", "raises"):
        if not (bet := _BET.fullmatch(words)):
            raise NotationError(f"cannot read the action {words[:60]!r}")
        chips = _chips(bet[2], unit)
        return ("act", CALL, chips) if verb == "calls" else ("act", Action("raise", chips), None)
    if verb in ("posts", "straddle"):
        if not (post := _POST.fullmatch(words.removeprefix("posts ").removeprefix("the "))):
            raise NotationError(f"cannot read the post {words[:60]!r}")
        return "post", post[1], _chips(post[2], unit)
    if verb == "shows" and (cards := _BRACKETS.search(words)):
        return "show", known_cards(cards[1]), None
    if deal := _SIDE_DEAL.match(words):
        return "deal", None, _chips(deal[2], unit) * (-1 if verb.startswith("pay") else 1)
    return "", None, None


def _hand(lines: list[str]) -> Hand:
    if len(lines) > MAX_HAND_LINES:
        raise NotationError(f"the hand is longer than the limit of {MAX_HAND_LINES:,} lines")
    title = lines[0][:400]
    start, time = _START.search(title), _TIME.search(title)
    assert start is not None
    header = _header(title[start.end() : time.start() if time else None])
    site = _SITE.match(title, 0, start.start())
    name = site[1] if site else title[: start.start()].strip()
    info = {"site": _SITES.get(name.lower(), name)}
    if time:
        info["time"] = _time(title)
    if header.currency:
        info["currency"] = header.currency
    if len(lines) > 1 and (table := _TABLE.match(lines[1])):
        info["table"] = table[1]
    for unit in (CENT,) if header.currency else (ONE, CENT):
        with suppress(_FractionError):
            return _Record(header, unit, info, lines).hand(start[1])
    return _Record(header, CENT**4, info, lines).hand(start[1])


class _Record:
    """What the lines of one hand say, by player's name."""

    def __init__(self, header: _Header, unit: Decimal, info: dict[str, str], lines: list[str]) -> None:
        self.header, self.unit, self.info = header, unit, info
        self.stacks: dict[str, int] = {}
        self.seats: dict[int, str] = {}
        self.posts: list[tuple[str, str, int]] = []
        self.steps: list[tuple[int, str, Action, int | None]] = []
        self.holes: dict[str, Cards] = {}
        self.shown: set[str] = set()
        self.board: Cards = ()
        self.round = 0
        self.collected: dict[str, int] = {}
        self.returned: dict[str, int] = {}
        self.side_deals: dict[str, int] = {}
        self.added = self.fees = 0
        self.total: int | None = None
        rest = iter(lines[self._read_seats(lines) :])
        if not self._read_play(rest):
            raise NotationError("the hand is cut short: it has no summary")
        self._read_summary(list(rest))

    def _read_seats(self, lines: list[str]) -> int:
        end = 1
        for at in range(1, len(lines)):
            if seat := _SEAT.match(lines[at]):
                self.seats[int(seat[1])], self.stacks[seat[2]] = seat[2], _chips(seat[3], self.unit)
                end = at + 1
            elif self.seats and lines[at][:5].lower() != "seat ":
                break
        if len(self.stacks) != len(self.seats):
            raise NotationError("two seats have the same number or the same name")
        if not self.seats:
            raise NotationError("the hand lists no seats")
        return end

    def _read_play(self, lines: Iterator[str]) -> bool:
        """Read up to the summary, and say whether there is one."""
        stacks, unit = self.stacks, self.unit
        for line in lines:
            name, _, words = line.rpartition(": ")
            if name in stacks:
                kind, what, chips = _deed(words, unit)
                if kind == "act":
                    self.steps.append((self.round, name, what, chips))  # type: ignore[arg-type]
                elif kind == "post":
                    self.posts.append((name, what, chips))  # type: ignore[arg-type]
                elif kind == "show":
                    self._see(name, what, shown=True)  # type: ignore[arg-type]
                elif kind == "deal":
                    _add(self.side_deals, name, chips or 0)
            elif line[0] == "*" and (street := _STREET.match(line)):
                if street[2].lower() == "summary":
                    return True
                self._read_street((street[1] or "").lower(), street[2].lower(), street[3])
            elif not line.endswith('"'):  # chat
                self._read_remark(line, name, words)
        return False

    def _read_street(self, run: str, street: str, cards: str) -> None:
        if run not in ("", "first "):
            self.info["result"] = "run twice"
        elif street in _ROUNDS:
            self.round, dealt = _ROUNDS[street], known_cards(" ".join(_BRACKETS.findall(cards)))
            repeats = len(dealt) > 1
            if repeats and dealt[: len(self.board)] != self.board:
                raise NotationError(f"the board changes on the {street}")
            self.board = dealt if repeats else self.board + dealt

    def _read_remark(self, line: str, name: str, words: str) -> None:
        unit = self.unit
        if match := _DEALT.match(line):
            self._see(match[1], known_cards(match[2]), shown=False)
        elif match := _RETURNED.match(line):
            _add(self.returned, match[2], _chips(match[1], unit))
        elif match := _COLLECTED.match(line):
            _add(self.collected, match[1], _chips(match[2], unit))
        elif match := _SHOWS.match(line):
            self._see(match[1], known_cards(match[2]), shown=True)
        elif match := _CASHED_OUT.match(line):
            _add(self.side_deals, match[1], _chips(match[2], unit))
        elif match := _ADDED.match(line):
            self.added += _chips(match[1], unit)
        elif line.lower().startswith("hand cancel"):
            raise NotationError("the hand was cancelled")
        elif name and _deed(words, unit)[0] in ("act", "post"):
            raise NotationError(f"{name[:40]} acts but has no seat")

    def _see(self, name: str, cards: Cards, *, shown: bool) -> None:
        known = self.holes[name] = merged(self.holes[name], cards, name) if name in self.holes else cards
        if shown and cards and len(cards) == len(known):
            self.shown.add(name)

    def _read_summary(self, lines: list[str]) -> None:
        won: dict[str, int] = {}
        acted = {step[1] for step in self.steps}.union([post[0] for post in self.posts])
        for line in lines:
            if line[:5].lower() == "seat ":
                number, _, rest = line[5:].partition(": ")
                name = self.seats.get(int(number), "") if number.isdecimal() and len(number) < 3 else ""
                if not name or not rest.startswith(name):
                    continue
                rest = rest[len(name) :]
                if "[" in rest and (cards := _SUMMARY_CARDS.search(rest)):
                    self._see(name, known_cards(cards[2]), shown=cards[1].lower() == "showed")
                if not self.collected and not self.side_deals:
                    won[name] = sum([_chips(amount, self.unit) for amount in _SUMMARY_WON.findall(rest)])
                if name not in acted and name in self.holes:  # dealt in, and gone before their turn
                    self.steps.insert(0, (0, name, LEAVE, None))
            elif total := _TOTAL.match(line):
                self.total = _chips(total[1], self.unit)
                self.fees = sum([_chips(fee, self.unit) for fee in _FEES.findall(line)])
            elif line[:7].lower() == "board [" and "result" not in self.info:
                board = known_cards(" ".join(_BRACKETS.findall(line)))
                if board[: len(self.board)] != self.board:
                    raise NotationError("the summary has another board than the hand")
                self.board = board if self._runs_out_unseen(board) else self.board
        self.collected = self.collected or {name: chips for name, chips in won.items() if chips}

    def _runs_out_unseen(self, board: Cards) -> bool:
        """Some converters leave out the streets that are dealt after an all-in."""
        return len(board) == 5 and len(self.shown) > 1

    def hand(self, hand_id: str) -> Hand:
        try:
            return self._replayed(hand_id)
        except _FractionError:
            raise
        except BppError:
            if self._reinterpret():
                with suppress(BppError):
                    return self._replayed(hand_id)
            raise

    def _reinterpret(self) -> bool:
        """Read the hand as some imitators mean it. Says whether that changes anything."""
        before = self.posts, self.steps
        # A second small blind is dead at PokerStars, and live in converted hands.
        self.posts = [
            (name, "" if kind == SMALL and at > self._big_blind_at() >= 0 else kind, chips)
            for at, (name, kind, chips) in enumerate(self.posts)
        ]
        if self.info["site"] == "Run It Once":  # in its first months, a raise "to" gave the chips added
            bets = {(0, name): chips for name, kind, chips in self.posts if kind != ANTE}
            steps = []
            for round_, name, action, paid in self.steps:
                bets[round_, name] = bets.get((round_, name), 0) + (action.to or paid or 0)
                steps.append((round_, name, Action("raise", bets[round_, name]) if action.to else action, paid))
            self.steps = steps
        return before != (self.posts, self.steps)

    def _big_blind_at(self) -> int:
        return next((at for at, (_, kind, _) in enumerate(self.posts) if kind == BIG), -1)

    def _players(self) -> tuple[str, ...]:
        """Those who were dealt in, from the first to act after the flop."""
        dealt_in = {step[1] for step in self.steps}.union([post[0] for post in self.posts])
        names = [name for _, name in sorted(self.seats.items()) if name in dealt_in]
        blinds = [(name, kind) for name, kind, _ in self.posts if kind in (SMALL, BIG)]
        if len(names) < 2 or not blinds:
            raise NotationError("nobody posts a blind" if len(names) > 1 else "fewer than two players take part")
        first = blinds[0][0]
        if len(names) == 2:
            big = next((name for name, kind in blinds if kind == BIG), names[names[0] == first])
            first = next((name for round_, name, _, _ in self.steps if round_), big)
        at = names.index(first)
        return (*names[at:], *names[:at])

    def _bets(self) -> tuple[int, int]:
        small, big = (_chips(stake, self.unit) for stake in self.header.stakes)
        name, _, posted = self.posts[at] if (at := self._big_blind_at()) >= 0 else ("", "", 0)
        if self.header.game != "limit-holdem":
            # GGPoker's header can run a level ahead of the table.
            all_in = sum([chips for poster, _, chips in self.posts if poster == name]) >= self.stacks.get(name, 0)
            return (posted if posted > big or (posted and not all_in) else big,) * 2
        return (big, 2 * big) if posted == big > small else (small, big)  # an imitator may give the blinds

    def _forced_bets(self, seat_of: dict[str, int], big_blind: int) -> list[tuple[int, str, int]]:
        posts, live = [], dict.fromkeys(seat_of, 0)
        for name, words, chips in self.posts:
            seat, kind = seat_of[name], _POSTS.get(words, DEAD)
            if words == "small & big blinds":
                posts += [(seat, DEAD, max(chips - big_blind, 0)), (seat, POST, min(chips, big_blind))]
                continue
            if kind == STRADDLE or (kind == BIG and chips > big_blind):  # a straddle is given as the player's total
                kind, chips = STRADDLE, max(chips - live[name], 0)
            live[name] += chips * (kind not in (ANTE, DEAD))
            posts.append((seat, kind, chips))
        if self._big_blind_at() < 0:  # the ante took the last chip
            posts.append((1 if len(seat_of) > 2 else 0, BIG, 0))
        return posts

    def _replayed(self, hand_id: str) -> Hand:
        players, bets, header = self._players(), self._bets(), self.header
        seat_of = {name: seat for seat, name in enumerate(players)}
        stacks = tuple([self.stacks[name] for name in players])
        cap = _chips(header.cap, self.unit) if header.cap else None
        rules = rules_from_posts(header.game, stacks, self._forced_bets(seat_of, bets[0]), bets, cap)
        steps = [(round_, seat_of[name], action, paid) for round_, name, action, paid in self.steps]
        state, forced = replay(rules, steps, players, Leeway.SIZES)
        if forced:
            self.info["forced"] = forced
        holes = tuple([self.holes.get(name, ()) for name in players])
        shown = tuple([name in self.shown for name in players])
        nets = self._nets(state, players)
        return checked(
            Hand(state, players, holes, self.board, shown, nets, (), self.unit, hand_id, self.info), -sum(nets)
        )

    def _nets(self, state: Betting, players: tuple[str, ...]) -> tuple[int, ...]:
        if strangers := (self.collected.keys() | self.returned.keys() | self.side_deals.keys()) - {*players}:
            raise NotationError(f"{min(strangers)[:40]} gets chips but is not in the hand")
        if self.total is None:
            raise NotationError("the hand is cut short: its summary has no total pot")
        if self.side_deals or self.added:
            self.info["result"] = "cashed out" if self.side_deals else "chips added by the site"
        back = self._returned(state, players)
        seats = zip(players, back, state.spent, strict=True)
        return tuple(
            [self.collected.get(name, 0) + self.side_deals.get(name, 0) + own - spent for name, own, spent in seats]
        )

    def _returned(self, state: Betting, players: tuple[str, ...]) -> tuple[int, ...]:
        """The uncalled bets with which the chips add up. Old hands omit them, and some count them in the pot."""
        put_in, paid_out, unmatched = state.pot + self.added, sum(self.collected.values()), uncalled(state)
        stated = tuple([self.returned.get(name, 0) for name in players])
        # An imitator's total may be net of the rake, or its winner's share may include the rake.
        fees = [self.fees] if self.info["site"] == "PokerStars" else [self.fees, 0]
        hidden = self.added or not self.returned or "forced" in self.info
        for back in (stated, unmatched) if hidden else (stated,):
            pot = put_in - sum(back)
            if self.side_deals and pot == self.total >= paid_out:  # a pot that was cashed out goes to nobody
                return back
            if pot - paid_out in fees and self.total in (pot, paid_out):
                return back
        amounts = put_in - sum(unmatched), self.total or 0, paid_out, self.fees
        raise NotationError(
            "the chips do not add up: the bets make a pot of {}, and the log has a pot of {}, {} collected and {} of rake".format(
                *[format_amount(chips, self.unit) for chips in amounts]
            )
        )


def _add(amounts: dict[str, int], name: str, chips: int) -> None:
    amounts[name] = amounts.get(name, 0) + chips
