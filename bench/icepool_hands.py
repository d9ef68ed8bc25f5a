"""Times icepool on pools that are looked at more than once. Prints a JSON line each, with the same job as Bardo's rules."""
import json, time
from icepool import Deck, Pool, d, multiset_function


@multiset_function
def total_and_ones(dice):
    return dice.keep_outcomes(lambda face: face >= 2).highest(3).sum(), dice.keep_outcomes([1]).size()


@multiset_function
def sum_and_matches(hand):
    return hand.sum(), hand.largest_count()


JOBS = [
    ("rebirth: record alike = matches(pool(80d10))", "mean(alike)",
     lambda: d(10).pool(80).largest_count().mean()),
    ("rebirth:\n  let dice = pool(4d4, 4d6, 4d8, 4d10, 4d12)\n  record best = sum(highest(3, only(dice >= 2)))\n  record ones = count(dice == 1)",
     "chance(best >= 27 and ones <= 2)",
     lambda: total_and_ones(Pool([d(n) for n in (4, 6, 8, 10, 12) for _ in range(4)])).map(lambda best, ones: best >= 27 and ones <= 2).mean()),
    ("deck cards:\n  1-13: 8\nrebirth:\n  let hand = draw(cards, 30)\n  record pips = sum(hand)\n  record alike = matches(hand)",
     "chance(pips >= 220 and alike >= 5)",
     lambda: sum_and_matches(Deck(range(1, 14), times=8).deal(30)).map(lambda pips, alike: pips >= 220 and alike >= 5).mean()),
]

for name, (rules, question, solve) in zip(["80d10", "20 mixed dice", "30 cards of 104"], JOBS):
    start = time.perf_counter()
    value = float(solve())
    print(json.dumps({"system": name, "rules": rules + "\n", "question": question, "value": value, "seconds": time.perf_counter() - start}))
