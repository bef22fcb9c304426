// The game's `sensible` bot, as in its bot.py and goals.py.
#pragma once
#include "appraisal.h"

namespace sensible {

inline Appraisal& appraisal(int seats) {
  static Appraisal by_seats[] = {Appraisal(1.6), Appraisal(1.2), Appraisal(1.0), Appraisal(0.9),
                                 Appraisal(0.8)};
  return by_seats[seats - 2];
}

inline int keep(const Match& match) {
  auto worth = [&](int c) {
    return appraisal(match.seats).worth[learnt(match.canisters[c], match.canisters[c].looks[match.picker])];
  };
  return 2 * match.shared + (worth(2 * match.shared + 1) > worth(2 * match.shared) + 1e-9);
}

inline Move place(const Match& match) {
  auto cost = [&](int planet) {
    const int* n = PLANET_CARDS[match.sites[planet].card];
    return 100 * std::count(match.ships, match.ships + match.seats, planet) + n[0] + n[1] + n[2] +
           4 * distance(planet, CENTRE);
  };
  int best = 0;
  for (int planet = 1; planet < PLANETS; planet++)
    if (cost(planet) < cost(best)) best = planet;
  return {PLACE, best};
}

struct Goal {
  double promise = -1, draws = 0;
  int planet = -1;
};

inline bool is_open(const Site& site, int seat) { return !site.is_collected() && site.holders(seat) != SHUT; }

inline bool has_goal(const Match& match) {
  return std::any_of(match.sites, match.sites + PLANETS,
                     [&](auto& site) { return is_open(site, match.turn); });
}

inline std::array<Goal, 2> best_goals(const Match& match) {
  static const double GAINS[2][SHUT][2] = {
      {{1.15, 0.5}, {0.35, 0.65}, {0.6, 0.4}, {0.9, 0}, {0, 0.4}, {0, 0.4}, {0.8, 0}},
      {{1.2, 0.35}, {0.3, 0.45}, {0.95, 0.6}, {1, 0}, {0, 0.45}, {0, 0.45}, {1.1, 0}}};
  int seat = match.turn, hand = counted(match.hands[seat]);
  double draw_cost = !total(match.deck) && !total(match.discards) ? 100 : match.seats == 2 ? 0.25 : 0.4;
  auto& values = appraisal(match.seats);
  std::array<Goal, 2> best;
  for (int planet = 0; planet < PLANETS; planet++) {
    auto& site = match.sites[planet];
    if (!is_open(site, seat)) continue;
    auto* pair = match.canisters + 2 * planet;
    int left = learnt(pair[0], pair[0].looks[seat]), right = learnt(pair[1], pair[1].looks[seat]);
    double worse = values.worse(left, right), gap = values.worth[left] + values.worth[right] - 2 * worse;
    auto& price = price_of_next(site.card, site.holders(seat));
    const double* gains = GAINS[match.seats > 2][site.holders(seat)];
    double cost = 1 + 1.85 * distance(match.ships[seat], planet) + 0.7 * price.cards[hand] +
                  draw_cost * price.draws[hand];
    Goal goal = {(gains[0] * worse + gains[1] * gap) / cost, price.draws[hand], planet};
    if (goal.promise >= best[0].promise)
      best = {goal, best[0]};
    else if (goal.promise > best[1].promise)
      best[1] = goal;
  }
  return best;
}

// A scan that comes before the work on the best goal, or else Research.
inline Move scan_first(const Match& match, const Goal& goal, const Goal& second) {
  int seat = match.turn, here = match.ships[seat];
  auto& site = match.sites[here];
  Move none = {RESEARCH}, shake = none, look = none;
  if (site.is_collected()) return none;
  int own_chips = std::count(site.chips, site.chips + site.count, seat);
  if (goal.planet != here && !(match.survey && goal.draws && own_chips)) return none;
  for (int c : {2 * here + 1, 2 * here}) {
    if (match.canisters[c].looks[seat] == UNSEEN) shake = {SHAKE, c};
    if (match.canisters[c].looks[seat] != OPENED && match.actions == 2) look = {DEEP_SCAN, c};
  }
  auto* pair = match.canisters + 2 * here;
  int left = learnt(pair[0], pair[0].looks[seat]), right = learnt(pair[1], pair[1].looks[seat]);
  bool can_look = look.kind == DEEP_SCAN;
  if (!match.survey) {
    if (!site.count || second.promise <= 0.9 * goal.promise || goal.draws <= 2 || left || right) return none;
    return can_look && goal.draws > 3 ? look : shake;
  }
  if (!goal.draws) return left == right && site.count == 2 && own_chips == 1 ? shake : none;
  bool is_long = goal.draws > (match.seats == 2 ? 1.2 : 1.9);
  return can_look && (is_long || (left == right && shake.kind != SHAKE)) ? look : shake;
}

inline Move choose(const Match& match) {
  if (!match.round) return place(match);
  int seat = match.turn, here = match.ships[seat];
  auto [goal, second] = best_goals(match);
  Move best = goal.planet < 0 ? Move{RESEARCH} : scan_first(match, goal, second);
  if (best.kind != RESEARCH) return best;
  double least = INFINITY;
  if (goal.planet != here) {
    for (int planet = 0; planet < PLANETS; planet++) {
      double cost =
          goal.planet < 0 ? 0 : 2 * distance(planet, goal.planet) + !is_open(match.sites[planet], seat);
      if (distance(here, planet) == 1 && cost < least) least = cost, best = {FLY, planet};
    }
    return best;
  }
  auto& site = match.sites[here];
  for (auto& play : price_of_next(site.card, site.holders(seat)).plays) {
    if (!holds(match.hands[seat], play)) continue;
    Tally left = without(match.hands[seat], play);
    double draws = site.count < 2 ? price_of_next(site.card, site.count ? MM : M).draws[counted(left)] : 0;
    double cost = total(play) + 0.25 * std::count(left.begin(), left.end(), 0) + 0.5 * draws;
    if (cost < least) least = cost, best = {NAVIGATE, 0, play};
  }
  return best;
}

}  // namespace sensible
