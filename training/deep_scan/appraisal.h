// What canisters are worth, as in the game's appraisal.py and stakes.py.
#pragma once
#include "match.h"

// What a seat has learnt of a canister: 0 for nothing, 1 to 3 for its size, or else a code of its cubes.
constexpr int LEARNT_MAX = 4 + 64;
inline int code_of(const std::array<int, 3>& cubes) {
  return 4 + 16 * cubes[WHITE] + 4 * cubes[GREEN] + cubes[BLACK];
}
inline int learnt(const Canister& c, int look) {
  return look == OPENED ? code_of(c.cubes) : look ? c.size : 0;
}

struct Appraisal {
  struct Filling {
    int size, code;
    double points, chance;
  };
  std::array<double, 3> points;
  std::vector<Filling> fillings[LEARNT_MAX];
  double worth[LEARNT_MAX] = {};
  std::vector<double> edges = std::vector<double>(LEARNT_MAX * LEARNT_MAX * 9, NAN);
  std::vector<double> worses = std::vector<double>(LEARNT_MAX * LEARNT_MAX, NAN);

  explicit Appraisal(double black) : points{2, 1, black} {
    const int factorial[] = {1, 1, 2, 6};
    for (int w = 0; w <= 3; w++)
      for (int g = 0; w + g <= 3; g++)
        for (int b = !(w + g); w + g + b <= 3; b++) {
          int size = w + g + b, code = code_of({w, g, b});
          double chance = std::pow(0.2, w) * std::pow(0.4, g + b) * factorial[size] / factorial[w] /
                          factorial[g] / factorial[b];
          double sum = 2 * w + g + black * b;
          fillings[code].push_back({size, code, sum, 1});
          fillings[size].push_back({size, code, sum, chance});
          fillings[0].push_back({size, code, sum, chance * SIZES[size] / CANISTERS});
        }
    for (int known = 0; known < LEARNT_MAX; known++)
      for (auto& f : fillings[known]) worth[known] += f.points * f.chance;
  }

  double worse(int left, int right) {
    double& sum = worses[left * LEARNT_MAX + right];
    if (!std::isnan(sum)) return sum;
    sum = 0;
    for (auto& a : fillings[left])
      for (auto& b : fillings[right]) sum += std::min(a.points, b.points) * a.chance * b.chance;
    return sum;
  }

  // How many more points a picker with these looks keeps than it gives, to a seat that knows `left` and
  // `right`.
  double edge(int left, int right, int left_look, int right_look) {
    double& sum = edges[(left * LEARNT_MAX + right) * 9 + left_look * 3 + right_look];
    if (!std::isnan(sum)) return sum;
    auto guess = [&](const Filling& f, int look) {
      return worth[look == OPENED ? f.code : look ? f.size : 0];
    };
    sum = 0;
    for (auto& a : fillings[left])
      for (auto& b : fillings[right]) {
        double lead = guess(a, left_look) - guess(b, right_look);
        sum += ((lead > 1e-9) - (lead < -1e-9)) * (a.points - b.points) * a.chance * b.chance;
      }
    return sum;
  }

  // Each canister's expected points, given the looks. What has been seen is taken out of what the rest may
  // hold.
  template <class Looks>
  std::array<double, CANISTERS> expected(const Match& match, Looks look_at) const {
    double unseen_points = 0, unseen_cubes = 0, uncounted_cubes = 0, uncounted = 0;
    for (auto& c : match.canisters) {
      if (look_at(c) != OPENED) unseen_points += worth[code_of(c.cubes)], unseen_cubes += c.size;
      if (look_at(c) == UNSEEN) uncounted_cubes += c.size, uncounted++;
    }
    std::array<double, CANISTERS> result;
    for (int i = 0; i < CANISTERS; i++) {
      auto& c = match.canisters[i];
      int look = look_at(c);
      if (look == OPENED)
        result[i] = worth[code_of(c.cubes)];
      else
        result[i] = (look ? c.size : uncounted_cubes / uncounted) * unseen_points / unseen_cubes;
    }
    return result;
  }
};
