// Deep Scan's rules without events, views or resignations, since a fit needs millions of matches.
#pragma once
#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <random>
#include <set>
#include <vector>

using Tally = std::array<int, 4>;
using Numbers = std::vector<int>;

constexpr int RULES_VERSION = 2;
constexpr int PLANETS = 9, CANISTERS = 18, SEATS_MAX = 6, CENTRE = 4, ALIKE = 4, HANDS = 625;
constexpr Tally DECK = {12, 12, 18, 18};
constexpr int PLANET_CARDS[PLANETS][3] = {{1, 5, 9},  {3, 5, 9},  {4, 5, 9},  {1, 6, 10}, {2, 7, 11},
                                          {2, 8, 12}, {3, 6, 11}, {4, 7, 12}, {4, 8, 10}};
constexpr int CUBES[3] = {7, 14, 14}, SIZES[4] = {0, 6, 7, 5};
enum Colour { WHITE, GREEN, BLACK };
enum Look { UNSEEN, SHAKEN, OPENED };
// A planet's chips as one seat sees them: M for its own, and R for a rival's.
enum Holders { NONE, M, R, MM, MR, RM, RR, SHUT, HOLDERS };
enum Kind { PLACE, FLY, RESEARCH, SHAKE, DEEP_SCAN, NAVIGATE };

inline std::mt19937 dice;
inline int below(int limit) { return (uint64_t(dice()) * limit) >> 32; }
inline const auto DISTANCES = [] {
  std::array<std::array<int, PLANETS>, PLANETS> steps;
  for (int a = 0; a < PLANETS; a++)
    for (int b = 0; b < PLANETS; b++) steps[a][b] = std::abs(a / 3 - b / 3) + std::abs(a % 3 - b % 3);
  return steps;
}();
inline int distance(int a, int b) { return DISTANCES[a][b]; }
inline int total(const Tally& t) { return t[0] + t[1] + t[2] + t[3]; }
inline bool holds(const Tally& hand, const Tally& t) {
  return t[0] <= hand[0] && t[1] <= hand[1] && t[2] <= hand[2] && t[3] <= hand[3];
}
inline Tally without(Tally hand, const Tally& t) {
  for (int v = 0; v < 4; v++) hand[v] -= t[v];
  return hand;
}
inline int counted(const Tally& hand) {
  int index = 0;
  for (int count : hand) index = index * (ALIKE + 1) + std::min(count, ALIKE);
  return index;
}

// Every set of cards in which each number is a sum and no card is idle, fewest cards first.
inline std::vector<Tally> plays_for(const Numbers& numbers) {
  std::set<Tally> plays = {Tally{}};
  for (int number : numbers) {
    std::set<Tally> grown;
    for (int d = 0; 4 * d <= number; d++)
      for (int c = 0; 4 * d + 3 * c <= number; c++)
        for (int b = 0; 4 * d + 3 * c + 2 * b <= number; b++) {
          int a = number - 4 * d - 3 * c - 2 * b;
          for (auto& p : plays)
            for (int i = std::max(p[0], a); i <= p[0] + a; i++)
              for (int j = std::max(p[1], b); j <= p[1] + b; j++)
                for (int k = std::max(p[2], c); k <= p[2] + c; k++)
                  for (int l = std::max(p[3], d); l <= p[3] + d; l++) grown.insert({i, j, k, l});
        }
    plays = grown;
  }
  std::vector<Tally> sorted(plays.begin(), plays.end());
  std::stable_sort(sorted.begin(), sorted.end(), [](auto& a, auto& b) { return total(a) < total(b); });
  return sorted;
}

inline int chips_in(int holders) { return holders == NONE ? 0 : holders <= R ? 1 : 2; }

inline Numbers numbers_after(int card, int holders) {
  const int* n = PLANET_CARDS[card];
  if (holders == R) return {n[0], n[1]};
  if (holders == MR) return {n[1], n[2]};
  if (holders == RR) return {n[0], n[1], n[2]};
  return {n[chips_in(holders)]};
}

// What it takes to claim some chips one after another, for every counted hand.
struct Price {
  std::vector<Tally> plays = {Tally{}};
  float cards[HANDS], draws[HANDS];

  explicit Price(const std::vector<Numbers>& chips) {
    for (auto& numbers : chips) {
      std::vector<Tally> longer;
      for (auto& more : plays_for(numbers))
        for (auto& p : plays)
          longer.push_back({p[0] + more[0], p[1] + more[1], p[2] + more[2], p[3] + more[3]});
      plays = longer;
    }
    for (int index = HANDS - 1; index >= 0; index--) {
      Tally hand = {index / 125, index / 25 % 5, index / 5 % 5, index % 5};
      auto play = std::find_if(plays.begin(), plays.end(), [&](auto& p) { return holds(hand, p); });
      if (play != plays.end()) {
        cards[index] = total(*play), draws[index] = 0;
        continue;
      }
      double later_cards = 0, later_draws = 0, useful = 0;
      for (int v = 0, step = 125; v < 4; v++, step /= 5)
        if (hand[v] < ALIKE) {
          later_cards += DECK[v] * cards[index + step];
          later_draws += DECK[v] * draws[index + step];
          useful += DECK[v];
        }
      cards[index] = later_cards / useful, draws[index] = (later_draws + total(DECK)) / useful;
    }
  }
};

inline const Price& price_of_next(int card, int holders) {
  static const Price* known[PLANETS][HOLDERS];
  auto& price = known[card][holders];
  return *(price ? price : price = new Price({numbers_after(card, holders)}));
}

struct Move {
  Kind kind;
  int where = 0;
  Tally cards = {};
};

struct Canister {
  int size = 0, owner = -1;
  std::array<int, 3> cubes = {};
  std::array<char, SEATS_MAX> looks = {};
};

struct Site {
  int card = 0, count = 0, chips[3] = {};

  bool is_collected() const { return count == 3; }
  int holders(int seat) const {
    if (count < 2) return !count ? NONE : chips[0] == seat ? M : R;
    if (chips[0] == seat) return chips[1] == seat ? MM : MR;
    return chips[1] == seat ? RM : chips[0] == chips[1] ? RR : SHUT;
  }
};

struct Match {
  int seats, round_limit, round = 0, turn = 0, actions = 0, planets_left = PLANETS;
  bool survey, staggered, is_over = false;
  int ships[SEATS_MAX] = {-1, -1, -1, -1, -1, -1};
  Tally hands[SEATS_MAX] = {}, deck = DECK, discards = {};
  Site sites[PLANETS];
  Canister canisters[CANISTERS];
  // While a pair is being shared, `picker` keeps one of the canisters at `shared`.
  int picker = -1, other = -1, shared = -1;

  Match(int seats, bool survey, bool staggered, int round_limit)
      : seats(seats), round_limit(round_limit), survey(survey), staggered(staggered) {
    std::vector<int> sizes, cubes, cards = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    for (int size = 1; size <= 3; size++) sizes.insert(sizes.end(), SIZES[size], size);
    for (int colour = 0; colour < 3; colour++) cubes.insert(cubes.end(), CUBES[colour], colour);
    for (auto& canister : canisters) {
      canister.size = take_any(sizes);
      for (int i = 0; i < canister.size; i++) canister.cubes[take_any(cubes)]++;
    }
    for (auto& site : sites) site.card = take_any(cards);
  }

  void play(const Move& move) {
    int here = ships[turn];
    switch (move.kind) {
      case PLACE:
        ships[turn] = move.where;
        if (++turn < seats) return;
        for (turn = 0; turn < seats; turn++)
          for (int n = staggered ? 3 + turn * (seats == 2 ? 2 : 1) : 5; n; n--) draw();
        turn = seats - 1;
        return go_on();
      case FLY:
        ships[turn] = move.where;
        break;
      case RESEARCH:
        draw();
        break;
      case SHAKE:
        canisters[move.where].looks[turn] = SHAKEN;
        if (survey) draw();
        break;
      case DEEP_SCAN:
        canisters[move.where].looks[turn] = OPENED, actions--;
        if (survey) canisters[move.where ^ 1].looks[turn] = OPENED, draw(), draw();
        break;
      case NAVIGATE:
        for (int v = 0; v < 4; v++) hands[turn][v] -= move.cards[v], discards[v] += move.cards[v];
        sites[here].chips[sites[here].count++] = turn;
        if (sites[here].is_collected()) collect(here);
    }
    actions--;
    if (picker < 0) go_on();
  }

  void keep(int canister) {
    canisters[canister].owner = picker, canisters[canister ^ 1].owner = other, picker = -1;
    go_on();
  }

  // The seat with the highest score, or -1 for a tie.
  int winner() const {
    int scores[SEATS_MAX] = {}, blacks[SEATS_MAX] = {};
    for (auto& c : canisters)
      if (c.owner >= 0)
        scores[c.owner] += 2 * c.cubes[WHITE] + c.cubes[GREEN], blacks[c.owner] += c.cubes[BLACK];
    int most = *std::max_element(blacks, blacks + seats);
    for (int seat = 0; seat < seats; seat++) scores[seat] += blacks[seat] == most ? most : 0;
    auto best = std::max_element(scores, scores + seats);
    return std::count(scores, scores + seats, *best) > 1 ? -1 : best - scores;
  }

 private:
  static int take_any(std::vector<int>& pile) {
    std::swap(pile[below(pile.size())], pile.back());
    int taken = pile.back();
    pile.pop_back();
    return taken;
  }

  void draw() {
    if (!total(deck)) std::swap(deck, discards);
    if (!total(deck)) return;
    int value = 0;
    for (int card = below(total(deck)); (card -= deck[value]) >= 0;) value++;
    deck[value]--, hands[turn][value]++;
  }

  void collect(int planet) {
    const int* chips = sites[planet].chips;
    int most = chips[0] == chips[1] ? chips[0] : chips[2], least = most;
    for (int i = 0; i < 3; i++)
      if (chips[i] != most) least = chips[i];
    planets_left--;
    for (int c : {2 * planet, 2 * planet + 1}) {
      if (least == most)
        canisters[c].owner = most;
      else if (!survey)
        canisters[c].looks[most] = OPENED;
    }
    if (least != most) picker = most, other = least, shared = planet;
  }

  void go_on() {
    is_over = !planets_left || (!actions && turn == seats - 1 && round == round_limit);
    if (is_over || actions) return;
    turn = (turn + 1) % seats, round += !turn, actions = 2;
    draw();
  }
};
