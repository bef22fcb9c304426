// The moves that the planner weighs, and the network's inputs after each, as in planner.py and outlook.py.
#pragma once
#include "appraisal.h"
#include "network.h"

namespace planner {

using std::min;
constexpr int PLAYS_MAX = 6;

// What every planet is told.
inline const Table TEMPO("tempo", {3, 3}), STAGE("stage", {PLANETS}), ROUNDS("rounds", {9}),
    CARDS("cards", {13}), RULES("rules", {2, SEATS_MAX - 1});
// The whole position.
inline const Table ALL_TEMPO("all_tempo", {3, 3}), ALL_STAGE("all_stage", {PLANETS}),
    HELD("held", {4, ALIKE + 1}), RIVAL_CARDS("rival_cards", {13});
// One planet.
inline const Table PRINTED("printed", {PLANETS, HOLDERS}), STAKES("stakes", {HOLDERS, 3}),
    LOOKS("looks", {3, 5}), RIVAL_LOOKS("rival_looks", {3, 5}), NEWS("news", {3}),
    NEIGHBOURS("neighbours", {5}), RIVAL_FLIGHT("rival_flight", {HOLDERS, 2, 4}),
    RIVAL_HAND("rival_hand", {3, 3, 8}), FLIGHT("flight", {HOLDERS, 5, 2}), NEXT("next", {SHUT, 6}),
    SOON("soon", {4, 6, 3}), SPENT("spent", {6}), TWO_CHIPS("two_chips", {3, 8}),
    THREE_CHIPS("three_chips", {8}), FOLLOW("follow", {3, 6});

inline Appraisal& appraisal(int seats) {
  static Appraisal by_seats[] = {Appraisal(2.6), Appraisal(2.2), Appraisal(1.9), Appraisal(1.7),
                                 Appraisal(1.5)};
  return by_seats[seats - 2];
}

inline int band(float draws) {
  return (draws > 0) + (draws > 1.45f) + (draws > 2.05f) + (draws > 2.85f) + (draws > 3.85f);
}
inline int long_band(double draws) { return min(7, int(draws + 0.6)); }

// The price of the next `count` chips, if no rival comes between them.
inline const Price& price_of_run(int card, int holders, int count) {
  static const Price* known[PLANETS][HOLDERS][4];
  auto& price = known[card][holders][count];
  if (price) return *price;
  std::vector<Numbers> chips = {numbers_after(card, holders)};
  for (int later = 1; later < count; later++)
    chips.push_back({PLANET_CARDS[card][chips_in(holders) + later]});
  return *(price = new Price(chips));
}

inline int keep(const Match& match) {
  auto points = appraisal(match.seats).expected(match, [&](auto& c) { return c.looks[match.picker]; });
  return 2 * match.shared + (points[2 * match.shared + 1] > points[2 * match.shared]);
}

inline void list_moves(const Match& match, std::vector<Move>& moves) {
  moves.clear();
  int seat = match.turn, here = match.ships[seat];
  for (int planet = 0; planet < PLANETS; planet++)
    if (!match.round || distance(here, planet) == 1) moves.push_back({match.round ? FLY : PLACE, planet});
  if (!match.round) return;
  auto& site = match.sites[here];
  bool shakes = false;
  if (!site.is_collected() && site.holders(seat) != SHUT) {
    int left = match.canisters[2 * here].looks[seat], right = match.canisters[2 * here + 1].looks[seat],
        plays = 0;
    if ((shakes = !left || !right)) moves.push_back({SHAKE, 2 * here + (left != UNSEEN)});
    if (match.actions == 2 && min(left, right) < OPENED)
      moves.push_back({DEEP_SCAN, 2 * here + (left == OPENED)});
    for (auto& play : price_of_next(site.card, site.holders(seat)).plays)
      if (holds(match.hands[seat], play) && plays++ < PLAYS_MAX) moves.push_back({NAVIGATE, 0, play});
  }
  if (!(shakes && match.survey)) moves.push_back({RESEARCH});
}

// The position as the seat in turn sees it.
struct Outlook {
  const Match& match;
  int seat;
  Appraisal& values;
  std::array<double, CANISTERS> points;
  Inputs lasting[PLANETS];
  int neighbours[PLANETS] = {};

  explicit Outlook(const Match& match)
      : match(match),
        seat(match.turn),
        values(appraisal(match.seats)),
        points(values.expected(match, [&](auto& c) { return c.looks[seat]; })) {
    for (int planet = 0; planet < PLANETS; planet++) {
      if (match.sites[planet].is_collected()) continue;
      describe(planet, match.sites[planet], UNSEEN, 0, lasting[planet]);
      for (int other = 0; other < PLANETS; other++) neighbours[other] += distance(planet, other) == 1;
    }
  }

  // Fills in the inputs after the move, before its cards and its news are known. Returns what it gains at
  // once.
  float after(const Move& move, Inputs& in) {
    int ship = move.kind <= FLY ? move.where : match.ships[seat];
    int actions = move.kind == PLACE ? 2 : match.actions - 1 - (move.kind == DEEP_SCAN);
    int news = move.kind == SHAKE ? SHAKEN : move.kind == DEEP_SCAN ? OPENED : UNSEEN;
    int drawn = move.kind == RESEARCH ? 1 : match.survey * news;
    Tally hand = without(match.hands[seat], move.cards);
    Site sites[PLANETS];
    std::copy_n(match.sites, PLANETS, sites);
    float gain = 0;
    if (move.kind == NAVIGATE) {
      if (sites[ship].count == 2) gain = landing(ship);
      sites[ship].chips[sites[ship].count++] = seat;
    }
    int left = match.planets_left - (move.kind == NAVIGATE && sites[ship].is_collected());
    int rounds = match.round_limit - match.round, index = counted(hand);
    in.clear();
    if (!left || (!rounds && !actions)) return gain;

    in.add(TEMPO(actions, drawn)), in.add(STAGE(left - 1)), in.add(ROUNDS(min(8, rounds)));
    in.add(CARDS(min(12, total(hand) + drawn))), in.add(RULES(match.survey, match.seats - 2));
    in.end_group();
    in.add(ALL_TEMPO(actions, drawn)), in.add(ALL_STAGE(left - 1));
    for (int v = 0; v < 4; v++) in.add(HELD(v, min(ALIKE, hand[v])));
    for (int rival = 0; rival < match.seats; rival++)
      if (rival != seat) in.add(RIVAL_CARDS(min(12, total(match.hands[rival]))), 1.0f / (match.seats - 1));
    in.end_group();

    for (int planet = 0; planet < PLANETS; planet++) {
      auto& site = sites[planet];
      if (site.is_collected()) continue;
      int holders = site.holders(seat), far = distance(ship, planet);
      if (!far && (news || move.kind == NAVIGATE))
        describe(planet, site, news, move.where % 2, in);
      else
        in.add_all(lasting[planet]);
      in.add(NEIGHBOURS(neighbours[planet] - (far == 1 && left < match.planets_left)));
      in.add(FLIGHT(holders, far, actions > 0));
      if (holders != SHUT) {
        auto& next = price_of_next(site.card, holders);
        in.add(NEXT(holders, band(next.draws[index])));
        in.add(SOON(far < 2 ? 2 * far + (actions > 0) : 2, band(next.draws[index]), drawn), far < 2);
        in.add(SPENT(min(5, int(next.cards[index] + 0.45) - 1)));
      }
      if (site.count < 2) {
        in.add(TWO_CHIPS(holders, long_band(price_of_run(site.card, holders, 2).draws[index])));
        in.add(FOLLOW(holders, band(price_of_next(site.card, holders == NONE ? R
                                                             : holders == M  ? MR
                                                                             : RR)
                                        .draws[index])));
      }
      if (!site.count) in.add(THREE_CHIPS(long_band(price_of_run(site.card, holders, 3).draws[index])));
      in.end_group();
    }
    return gain;
  }

 private:
  // A planet's inputs that depend on neither the seat's ship nor its hand. `news` is a scan of the canister
  // on `side`.
  void describe(int planet, const Site& site, int news, int side, Inputs& in) {
    int holders = site.holders(seat);
    int looks[2] = {match.canisters[2 * planet].looks[seat], match.canisters[2 * planet + 1].looks[seat]};
    if (news) {
      looks[side] = news;
      if (news == OPENED && match.survey) looks[0] = looks[1] = OPENED;
      in.add(NEWS(news));
    }
    int rival = main_rival(planet, site);
    auto* pair = match.canisters + 2 * planet;
    in.add(PRINTED(site.card, holders));
    in.add(STAKES(holders, 0), pair_worth(planet) - 2);
    in.add(STAKES(holders, 1), edge(planet, looks[0], looks[1]));
    in.add(STAKES(holders, 2), edge(planet, pair[0].looks[rival], pair[1].looks[rival]));
    in.add(LOOKS(site.count, looks[0] + looks[1]));
    in.add(RIVAL_LOOKS(site.count, pair[0].looks[rival] + pair[1].looks[rival]));
    for (rival = 0; rival < match.seats; rival++) {
      if (rival == seat || match.ships[rival] < 0 || site.holders(rival) == SHUT) continue;
      int steps = distance(match.ships[rival], planet);
      in.add(
          RIVAL_FLIGHT(holders, std::count(site.chips, site.chips + site.count, rival) > 0, min(3, steps)));
      if (steps < 3) in.add(RIVAL_HAND(site.count, steps, min(7, total(match.hands[rival]))));
    }
  }

  double pair_worth(int planet) const {
    return (points[2 * planet] + points[2 * planet + 1]) / values.worth[0];
  }

  double edge(int planet, int left_look, int right_look) {
    auto* pair = match.canisters + 2 * planet;
    if (!match.survey) left_look = right_look = OPENED;
    int left = learnt(pair[0], pair[0].looks[seat]), right = learnt(pair[1], pair[1].looks[seat]);
    return values.edge(left, right, left_look, right_look) / values.worth[0];
  }

  // The rival with a chip there, or else the one who has looked most.
  int main_rival(int planet, const Site& site) const {
    for (int i = 0; i < site.count; i++)
      if (site.chips[i] != seat) return site.chips[i];
    int best = -1, most = -1;
    for (int rival = 0; rival < match.seats; rival++) {
      int looks = match.canisters[2 * planet].looks[rival] + match.canisters[2 * planet + 1].looks[rival];
      if (rival != seat && looks > most) best = rival, most = looks;
    }
    return best;
  }

  double landing(int planet) {
    auto& site = match.sites[planet];
    int holders = site.holders(seat), picker = holders == RR ? site.chips[0] : seat;
    if (holders == MM) return pair_worth(planet);
    double lead = edge(planet, match.canisters[2 * planet].looks[picker],
                       match.canisters[2 * planet + 1].looks[picker]);
    double own = (pair_worth(planet) + (picker == seat ? lead : -lead)) / 2;
    return own - (pair_worth(planet) - own) / (match.seats - 1);
  }
};

}  // namespace planner
