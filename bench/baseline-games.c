// Six systems from published games, written by hand in C: a party, a deck, a solved strategy, a career, pools, and dice that
// explode. The method is baseline.c's.
// Build: cc -O3 -march=native baseline-games.c -o baseline-games
// Run:   baseline-games expedition|modifiers|pig|careers|scores|wounds SOULS
#include "peer.h"

static uint64_t expedition(Rng rng, uint64_t souls) {
  uint64_t rebirths = 0;
  while (souls--) {
    int gold = 0, living = 4, stress[4] = {0}, resolve[4] = {1, 1, 1, 1}, alive[4] = {1, 1, 1, 1};
    for (int life = 0; life < 20; life++) {
      rebirths++;
      gold = min(99, gold + d(&rng, 8));
      for (int i = 0; i < 4; i++) {
        if (!alive[i]) continue;
        stress[i] = min(12, max(0, stress[i] + d(&rng, 6) - 3));
        if (d(&rng, 20) <= 1 + stress[i] / 3) {
          MARK(1);
          int dies = 0;
          for (int blows = d(&rng, 3); blows > 0; blows--) dies |= d(&rng, 100) <= 35 - 3 * resolve[i];
          if (dies) { MARK(0); alive[i] = 0, living--; }
          stress[i] = 0;
        } else resolve[i] = min(6, resolve[i] + (d(&rng, 6) == 1));
      }
      if (gold >= 15 && living < 4) {
        int i = 0;
        while (alive[i]) i++;
        gold -= 15, living++, alive[i] = 1, stress[i] = 0, resolve[i] = 1;
      }
      COUNT(0, gold);
      for (int i = 0; i < 4; i++)
        if (alive[i]) { COUNT(1, stress[i]); COUNT(2, resolve[i]); }
      if (living == 0) break;
    }
  }
  return rebirths;
}

static uint64_t modifiers(Rng rng, uint64_t souls) {
  uint64_t rebirths = 0;
  // The cards that are drawn are swapped to the end, so to shuffle is to count them in again.
  unsigned char cards[20] = {0, 1, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 4, 4, 4, 4, 4, 5, 6};
  while (souls--) {
    int health = 12, left = 20;
    for (int life = 0; life < 20; life++) {
      rebirths++;
      int foe = 4 + d(&rng, 4), attacks = 0;
      while (foe > 0 && health > 0) {
        attacks++;
        int at = d(&rng, left) - 1, card = cards[at];
        cards[at] = cards[--left], cards[left] = card;
        foe -= card;
        left = card == 0 || card == 6 ? 20 : left;
        health -= (foe > 0) * (d(&rng, 3) - 1);
      }
      if (health <= 0) { MARK(0); break; }
      health = min(12, health + 1);
      COUNT(0, health); COUNT(1, attacks);
    }
  }
  return rebirths;
}

enum { GOAL = 100 };
static unsigned char holds[GOAL][GOAL + 6];

// Value iteration, for the fewest turns. It is not timed.
static void solve_pig(void) {
  static double turns[GOAL], after[GOAL + 6];
  for (int score = GOAL - 1; score >= 0; score--)
    for (int round = 0; round < 2000; round++) {
      for (int turn = GOAL + 5 - score; turn >= 0; turn--) {
        if (score + turn >= GOAL) { after[turn] = 0; continue; }
        double rolling = turns[score] / 6;
        for (int die = 2; die <= 6; die++) rolling += after[turn + die] / 6;
        holds[score][turn] = turn > 0 && turns[score + turn] < rolling;
        after[turn] = holds[score][turn] ? turns[score + turn] : rolling;
      }
      turns[score] = 1 + after[0];
    }
}

static uint64_t pig(Rng rng, uint64_t souls) {
  uint64_t rebirths = 0;
  while (souls--) {
    int score = 0;
    for (int life = 0; life < 20; life++) {
      rebirths++;
      int turn = 0, die, choices = -1;
      do turn += die = d(&rng, 6), choices++; while (die != 1 && score + turn < GOAL && !holds[score][turn]);
      int held = die != 1 && score + turn < GOAL;
      COUNT(1, held - (!held & (choices == 0)));
      score += die == 1 ? 0 : turn;
      if (score >= GOAL) { MARK(0); break; }
      COUNT(0, score);
    }
  }
  return rebirths;
}

static uint64_t careers(Rng rng, uint64_t souls) {
  uint64_t rebirths = 0;
  while (souls--) {
    int endurance = dice(&rng, 2, 6), strength = dice(&rng, 2, 6), rank = 0, skills = 0;
    for (int life = 0; life < 8; life++) {
      rebirths++;
      if (dice(&rng, 2, 6) + 2 * (endurance >= 8) < 5) { MARK(0); break; }
      int promoted = (rank < 6) & (dice(&rng, 2, 6) + (strength >= 9) >= 8 + rank / 2), training = d(&rng, 6);
      COUNT(5, promoted);
      rank += promoted, skills += 1 + (life == 0) + promoted;
      strength = min(15, strength + (training == 1)), endurance = min(15, endurance + (training == 2));
      if (life >= 3) {
        strength -= dice(&rng, 2, 6) < 8, endurance -= dice(&rng, 2, 6) < 8;
        if (strength <= 0 || endurance <= 0) {
          MARK(3);
          if (dice(&rng, 2, 6) < 8) { MARK(2); break; }
          strength = max(1, strength), endurance = max(1, endurance);
        }
      }
      if (dice(&rng, 2, 6) < 5) { COUNT(4, dice(&rng, 1 + rank / 2, 6)); MARK(1); break; }
      COUNT(0, endurance); COUNT(1, strength); COUNT(2, rank); COUNT(3, skills);
    }
  }
  return rebirths;
}

// The highest of some d6, or 7 for two sixes.
static inline int best_of(Rng *rng, int count) {
  int best = 0, sixes = 0;
  for (int i = 0; i < count; i++) { int die = d(rng, 6); best = max(best, die), sixes += die == 6; }
  return best + (sixes >= 2);
}

static uint64_t scores(Rng rng, uint64_t souls) {
  uint64_t rebirths = 0;
  while (souls--) {
    int stress = 0, traumas = 0, harm = 0;
    for (int life = 0; life < 20; life++) {
      rebirths++;
      int pushes = stress <= 3, action = best_of(&rng, max(1, 2 + pushes - (harm >= 2)));
      stress += 2 * pushes;
      if (action == 7) MARK(2);
      if (action <= 3) {
        if (stress <= 6) {
          int cost = 6 - best_of(&rng, 3);
          COUNT(3, cost);
          stress = max(0, stress + cost);
        } else harm++;
      }
      if (harm >= 4) { MARK(1); break; }
      if (stress >= 9) {
        MARK(3);
        stress = 0;
        if (++traumas == 4) { MARK(0); break; }
      } else {
        int first = d(&rng, 6), second = d(&rng, 6);
        stress = max(0, stress - (d(&rng, 3) == 1) * max(first, second));
      }
      harm = max(0, harm - (d(&rng, 6) == 6));
      COUNT(0, stress); COUNT(1, traumas); COUNT(2, harm);
    }
  }
  return rebirths;
}

static inline int ace(Rng *rng, int faces) {
  int sum = 0, die;
  do sum += die = d(rng, faces); while (die == faces);
  return sum;
}

static inline int trait(Rng *rng, int vigor, int wounds) {
  int own = ace(rng, vigor);
  return max(own, ace(rng, 6)) - min(3, wounds);
}

static uint64_t wounds(Rng rng, uint64_t souls) {
  uint64_t rebirths = 0;
  while (souls--) {
    int wounds = 0, bennies = 3, vigor = 8;
    for (int life = 0; life < 20; life++) {
      rebirths++;
      int damage = ace(&rng, 8);
      damage += ace(&rng, 6);
      int taken = max(0, damage - 4 - vigor / 2) / 4;
      if (taken > 0 && bennies > 0) {
        MARK(1);
        bennies--;
        taken = max(0, taken - max(0, trait(&rng, vigor, wounds)) / 4);
      }
      wounds = min(4, wounds + taken);
      if (wounds == 4) {
        MARK(2);
        int result;
        do result = trait(&rng, vigor, wounds); while (result >= 2 && result < 8);
        if (result < 2) { MARK(0); break; }
        if (dice(&rng, 2, 6) <= 5) vigor = max(4, vigor - 2);
        wounds = 2;
      } else {
        int rests = d(&rng, 4) == 1;
        wounds = max(0, wounds - rests), bennies = min(3, bennies + rests);
      }
      COUNT(0, wounds); COUNT(1, bennies); COUNT(2, vigor);
    }
  }
  return rebirths;
}

int main(int argc, char **argv) {
  const System systems[] = {{"expedition", expedition}, {"modifiers", modifiers}, {"pig", pig},
                            {"careers", careers},       {"scores", scores},       {"wounds", wounds}, {0}};
  solve_pig();
  return time_one(systems, argc, argv);
}
