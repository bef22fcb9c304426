// Plays matches, and learns from them by TD(lambda) what a seat has still to gain on its rivals.
#pragma once
#include <deque>

#include "planner.h"
#include "sensible.h"

constexpr float LAMBDA = 0.7;
// Each move costs a little, or two planners might wait for each other until the round limit.
constexpr float MOVE_COST = 0.004;
constexpr int STRAYS_IN_100 = 4;

struct Decision {
  Inputs inputs;
  int seat;
  // `best` is the value of the best move, `taken` that of the move made, and `gained` the seat's lead before
  // it.
  float best, taken, gain, gained;
  bool strayed;
};

struct Episode {
  std::vector<Decision> decisions = std::vector<Decision>(1300);
  int count = 0;
  float leads[SEATS_MAX];

  // `planners` has a bit for each seat that the network plays. The others are `sensible`.
  void play(Match& match, Network& network, int planners, int strays_in_100) {
    count = 0;
    std::fill_n(leads, SEATS_MAX, 0);
    while (!match.is_over) {
      int left = match.planets_left, here = match.ships[match.turn];
      bool plans = planners >> match.turn & 1 && sensible::has_goal(match);
      match.play(plans ? decide(match, network, below(100) < strays_in_100) : sensible::choose(match));
      if (match.picker >= 0)
        match.keep(planners >> match.picker & 1 ? planner::keep(match) : sensible::keep(match));
      if (match.planets_left < left) credit(match, here);
    }
  }

  void teach(Network& network) {
    float later[SEATS_MAX];
    std::copy_n(leads, SEATS_MAX, later);
    for (int i = count - 1; i >= 0; i--) {
      auto& d = decisions[i];
      float outcome = later[d.seat] - d.gained - MOVE_COST;
      network.learn(d.inputs, outcome - d.gain);
      later[d.seat] = d.gained + d.best + (d.strayed ? 0 : LAMBDA * (outcome - d.taken));
    }
  }

 private:
  std::vector<Move> moves;

  Move decide(const Match& match, Network& network, bool strays) {
    planner::list_moves(match, moves);
    planner::Outlook outlook(match);
    auto& d = decisions[count++];
    float values[16];
    for (size_t i = 0; i < moves.size(); i++) {
      values[i] = outlook.after(moves[i], d.inputs);
      values[i] += network.value(d.inputs);
    }
    int best = std::max_element(values, values + moves.size()) - values,
        taken = strays ? below(moves.size()) : best;
    d.seat = match.turn, d.best = values[best], d.taken = values[taken], d.strayed = taken != best;
    d.gained = leads[d.seat], d.gain = outlook.after(moves[taken], d.inputs);
    return moves[taken];
  }

  // A canister counts for what all the seats' looks together say of it, which is fair and has less noise than
  // the truth.
  void credit(const Match& match, int planet) {
    auto& values = planner::appraisal(match.seats);
    auto points =
        values.expected(match, [](auto& c) { return *std::max_element(c.looks.begin(), c.looks.end()); });
    for (int c : {2 * planet, 2 * planet + 1})
      for (int seat = 0; seat < match.seats; seat++)
        leads[seat] +=
            points[c] / values.worth[0] * (match.canisters[c].owner == seat ? 1 : -1.0 / (match.seats - 1));
  }
};

// Mostly `ranked`, with the designer's rules and short matches mixed in.
inline Match any_match(bool is_duel) {
  constexpr int TABLES[] = {3, 3, 4, 4, 4, 4, 5, 6};
  int seats = is_duel ? 2 : TABLES[below(8)];
  bool survey = below(4);
  return Match(seats, survey, below(10) ? survey : !survey, below(7) ? 60 : 2 + below(11));
}

// Some rivals are planners too, so that it learns more than the faults of `sensible`.
inline int any_planners(int seats) {
  int planners = 1 << below(seats);
  if (!below(5))
    for (int seat = 0; seat < seats; seat++) planners |= (seats == 2 || below(2)) << seat;
  return planners;
}

// Plays the matches from `first` to `last` of `matches`. The rate falls to nothing over them all.
inline void fit(Network& network, bool is_duel, int first, int last, int matches) {
  constexpr int BATCH = 32;
  constexpr float RATE = 0.002;
  static Episode episode;
  for (int number = first; number < last; number++) {
    Match match = any_match(is_duel);
    episode.play(match, network, any_planners(match.seats), STRAYS_IN_100);
    episode.teach(network);
    if (number % BATCH == BATCH - 1) network.step(RATE * (1 - float(number) / matches));
  }
}
