"""The kernels of a `StyleModel`: online EM for each expert, and Bayes' rule between them.

The E step sums over the cards and the sound actions that were never shown. The M step is one Newton step on the
expected counts, under a Gaussian posterior for each term (Titterington's recursive EM, with a diagonal matrix).
"""

import math

import numpy as np

from bpp.base.fast_exp import fast_exp
from bpp.base.jit import kernel, kernel_with
from bpp.belief.situations import FACED, POTS, SITUATIONS
from bpp.belief.standing import CLASSES, GROUP
from bpp.opponents.style_notes import HALVING, MAY_FOLD, MAY_RAISE, MOST_DECISIONS
from bpp.opponents.style_prior import (
    BASIS,
    EXPERTS,
    FEATURES,
    FOLDING,
    MEAN,
    POOLS,
    RAISING,
    ROW_OF,
    ROWS,
    SLIP,
    SOUND,
    VARIANCE,
)
from bpp.solver.strategy import CERTAIN

# What is known of one style besides its terms. The first entries are the experts' weights, given a departure.
_EXPERTS = len(EXPERTS)
EVIDENCE = _EXPERTS  # the log odds that the player departs from sound play
AGE = _EXPERTS + 1  # in hands
FACTS = _EXPERTS + 2
SEEN, EXPECTED = range(2)  # tallies: the actions played, and those of sound play with the same cards

LEAST_EVIDENCE, MOST_EVIDENCE = -7.0, 60.0  # so that neither verdict is beyond recall
TALLY_FADING = 1 - 1 / 2000
_SWITCHING = 1e-3  # the chance for each hand that the weights of the experts start afresh

_ONE, _SLIP = np.float32(1), np.float32(SLIP)
_WEIGHTS = 2.0 ** (-np.arange(256) / HALVING)
_PER_ROUND = len(FACED) * len(POTS)
_fast = kernel_with(fastmath=True, _nrt=False)


@_fast
def _choices(means: np.ndarray, situation: int, logits: np.ndarray, out: np.ndarray) -> None:
    """Fill `out` [row, choice, class] with the chance of saying yes. `logits` is room for the features."""
    round_ = situation // _PER_ROUND
    for row in range(ROWS):
        for choice in range(2):
            for feature in range(FEATURES):
                logits[feature] = 0
            for level in range(POOLS.shape[1]):
                pool = POOLS[situation, level]
                for feature in range(FEATURES):
                    logits[feature] += means[row, pool, choice, feature]
            for strength in range(CLASSES):
                logit = np.float32(0)
                for feature in range(FEATURES):
                    logit += logits[feature] * BASIS[round_, feature, strength]
                out[row, choice, strength] = _SLIP + (_ONE - _SLIP - _SLIP) / (_ONE + fast_exp(-logit))


@kernel_with(fastmath=True, _nrt=False, forceinline=True)
def _cell(choices: np.ndarray, expert: int, sound: int, strength: int, legal: int, action: int) -> np.float32:
    """The chance that this expert gives to `action`."""
    row = ROW_OF[expert, sound]
    folds = choices[row, FOLDING, strength] if row >= 0 else _ONE - _SLIP if sound == 0 else _SLIP
    raises = choices[row, RAISING, strength] if row >= 0 else _ONE - _SLIP if sound == 2 else _SLIP
    folds, raises = folds * np.float32(legal & MAY_FOLD != 0), raises * np.float32(legal & MAY_RAISE != 0)
    return folds if action == 0 else (_ONE - folds) * (raises if action == 2 else _ONE - raises)


@kernel
def mixed_table(means: np.ndarray, weights: np.ndarray, legal: np.ndarray) -> np.ndarray:
    """The experts' tables, weighted: [situation, class, sound action, observed action]. Zero where nothing is legal."""
    table = np.zeros((SITUATIONS, CLASSES, 3, 3), np.float32)
    choices, logits = np.empty((ROWS, 2, CLASSES), np.float32), np.empty(FEATURES, np.float32)
    for situation in range(SITUATIONS):
        if legal[situation]:
            _choices(means, situation, logits, choices)
            for expert in range(_EXPERTS):
                for sound in range(3):
                    for action in range(3):
                        for strength in range(CLASSES):
                            chance = _cell(choices, expert, sound, strength, legal[situation], action)
                            table[situation, strength, sound, action] += weights[expert] * chance
    return table


@kernel_with(fastmath=True)
def take_in(
    note: np.ndarray,
    terms: np.ndarray,
    facts: np.ndarray,
    tallies: np.ndarray,
    prior: np.ndarray,
    curvature: float,
    fading: float,
    learning: bool,
) -> float:
    """The log of the chance of one hand's actions under one style, which then learns from it if `learning`."""
    steps, size = np.int64(note[0]), np.int64(note[1])
    room, choices = np.empty((5, FEATURES), np.float32), np.empty((steps, ROWS, 2, CLASSES), np.float32)
    for step in range(steps):
        _choices(terms[MEAN], np.int64(note[2 + 3 * step]), room[0], choices[step])
    counts, found = np.zeros((_EXPERTS, steps, 3, CLASSES), np.float32), np.empty(_EXPERTS)
    cells, parts = np.empty((3, CLASSES), np.float32), np.empty((min(steps, MOST_DECISIONS), 3, size), np.float32)
    posterior, sounds = np.empty(size), np.zeros((_EXPERTS, steps, 3, CLASSES), np.float32)
    for expert in range(_EXPERTS):
        found[expert] = _expect(note, choices, expert, cells, parts, posterior, counts[expert], sounds[expert])
    departing = 0.0
    for expert in range(1, _EXPERTS):
        departing += facts[expert] * found[expert]
    doubt = 1 / (1 + math.exp(facts[EVIDENCE]))
    chance = doubt * found[SOUND] + (1 - doubt) * departing
    if learning:
        for expert in range(_EXPERTS):
            share = (doubt if expert == SOUND else (1 - doubt) * facts[expert]) * found[expert] / chance
            _tally(note, sounds[expert], share, tallies)
            if expert != SOUND:
                _maximise(note, choices, expert, counts[expert], terms, prior, curvature, fading, room)
                facts[expert] *= (1 - _SWITCHING) * found[expert] / departing
                facts[expert] += _SWITCHING / (_EXPERTS - 1)
        facts[EVIDENCE] = min(max(facts[EVIDENCE] + math.log(departing / found[SOUND]), LEAST_EVIDENCE), MOST_EVIDENCE)
        facts[AGE] += 1
        flat = tallies.reshape(-1)
        for index in range(len(flat)):
            flat[index] *= TALLY_FADING
    return math.log(chance)


@_fast
def _expect(
    note: np.ndarray,
    choices: np.ndarray,
    expert: int,
    cells: np.ndarray,
    parts: np.ndarray,
    posterior: np.ndarray,
    counts: np.ndarray,
    sounds: np.ndarray,
) -> float:
    """The chance of the hand's actions. `counts` [decision, sound action, class] gets the posterior of each.

    `sounds` gets what sound play would have done with the same cards, whatever this player then did.
    """
    steps, size = np.int64(note[0]), np.int64(note[1])
    first, whole, total = 2 + 3 * steps, 0.0, 0.0
    for index in range(size):
        posterior[index] = _WEIGHTS[note[first + index]]
        whole += posterior[index]
    for step in range(steps):
        legal, played, at = np.int64(note[3 + 3 * step]), np.int64(note[4 + 3 * step]), first + size + 3 * step * size
        for sound in range(3):
            for strength in range(CLASSES):
                cells[sound, strength] = _cell(choices[step], expert, sound, strength, legal, played)
        for index in range(size):
            strength, folds, raises = note[at + index], note[at + size + index], note[at + 2 * size + index]
            as_fold, as_raise = np.float32(folds) * cells[0, strength], np.float32(raises) * cells[2, strength]
            as_call = np.float32(CERTAIN - np.int64(folds + raises)) * cells[1, strength]
            chance = as_fold + as_call + as_raise
            posterior[index] *= chance * (1 / CERTAIN)
            parts[step, 0, index], parts[step, 2, index] = as_fold / chance, as_raise / chance
            parts[step, 1, index] = as_call / chance
    for index in range(size):
        total += posterior[index]
    for step in range(steps):
        at = first + size + 3 * step * size
        for index in range(size):
            strength, share = note[at + index], np.float32(posterior[index] / total)
            for sound in range(3):
                counts[step, sound, strength] += share * parts[step, sound, index]
            folds, raises = note[at + size + index] * (1 / CERTAIN), note[at + 2 * size + index] * (1 / CERTAIN)
            sounds[step, 0, strength] += share * folds
            sounds[step, 1, strength] += share * max(1 - folds - raises, 0.0)
            sounds[step, 2, strength] += share * raises
    return total / whole


@_fast
def _tally(note: np.ndarray, sounds: np.ndarray, share: float, tallies: np.ndarray) -> None:
    for step in range(note[0]):
        round_, faced = divmod(np.int64(note[2 + 3 * step]) // len(POTS), len(FACED))
        for strength in range(CLASSES):
            for sound in range(3):
                count, group = share * sounds[step, sound, strength], GROUP[round_, strength]
                tallies[round_, faced, group, SEEN, note[4 + 3 * step]] += count
                tallies[round_, faced, group, EXPECTED, sound] += count


@_fast
def _maximise(
    note: np.ndarray,
    choices: np.ndarray,
    expert: int,
    counts: np.ndarray,
    terms: np.ndarray,
    prior: np.ndarray,
    curvature: float,
    fading: float,
    room: np.ndarray,
) -> None:
    first, last = ROW_OF[expert, 0], ROW_OF[expert, 2]
    surprises, doubts, scores, bends, spreads = room[0], room[1], room[2], room[3], room[4]
    for step in range(note[0]):
        situation, legal, played = np.int64(note[2 + 3 * step]), note[3 + 3 * step], note[4 + 3 * step]
        round_ = situation // _PER_ROUND
        for choice in range(2):
            if not (legal & MAY_FOLD if choice == FOLDING else legal & MAY_RAISE and played):
                continue
            said = np.float32(played == 2 * choice)
            for row in range(first, last + 1):
                for strength in range(CLASSES):
                    count, yes = counts[step, row - first, strength], choices[step, row, choice, strength]
                    if first == last:
                        count += counts[step, 1, strength] + counts[step, 2, strength]
                    surprises[strength], doubts[strength] = count * (said - yes), count * yes * (_ONE - yes)
                damping = _ONE
                for feature in range(FEATURES):
                    score = bend = spread = np.float32(0)
                    for strength in range(CLASSES):
                        value = BASIS[round_, feature, strength]
                        score += value * surprises[strength]
                        bend += value * value * doubts[strength]
                    for level in range(POOLS.shape[1]):
                        spread += terms[VARIANCE, row, POOLS[situation, level], choice, feature]
                    scores[feature], spreads[feature] = score, spread
                    bends[feature] = curvature * bend + (1 - curvature) * score * score
                    damping += spread * bends[feature]
                for level in range(POOLS.shape[1]):
                    pool = POOLS[situation, level]
                    for feature in range(FEATURES):
                        variance = terms[VARIANCE, row, pool, choice, feature]
                        terms[MEAN, row, pool, choice, feature] += variance * scores[feature] / damping
                        variance -= variance * variance * bends[feature] / damping
                        variance += np.float32(fading) * (prior[VARIANCE, row, pool, choice, feature] - variance)
                        terms[VARIANCE, row, pool, choice, feature] = variance
