// The network of the game's outlook.py, with its gradient and Adam.
//
// Each planet's inputs pick rows, which are summed and rectified. The planets' sums, and rows for the
// whole position, feed one more hidden layer.
#pragma once
#include <cstdio>
#include <string>

#include "match.h"

constexpr int WIDTH = 64, ROWS_MAX = 1024;
using Lanes = float __attribute__((vector_size(32)));

struct Row {
  static constexpr int LANES = sizeof(Lanes) / sizeof(float), PARTS = WIDTH / LANES;
  Lanes parts[PARTS] = {};

  float& operator[](int i) { return reinterpret_cast<float*>(parts)[i]; }
  template <class Combine>
  Row with(const Row& other, Combine combine) const {
    Row result;
    for (int i = 0; i < PARTS; i++) result.parts[i] = combine(parts[i], other.parts[i]);
    return result;
  }
  Row operator+(const Row& other) const {
    return with(other, [](Lanes a, Lanes b) { return a + b; });
  }
  Row operator*(const Row& other) const {
    return with(other, [](Lanes a, Lanes b) { return a * b; });
  }
  Row operator*(float factor) const {
    return with(*this, [=](Lanes a, Lanes) { return a * factor; });
  }
  void operator+=(const Row& other) { *this = *this + other; }
  Row where_positive(const Row& gate) const {
    return with(gate, [](Lanes a, Lanes b) { return b > 0 ? a : 0; });
  }
  Row rectified() const { return where_positive(*this); }
  float sum() {
    float sum = 0;
    for (int i = 0; i < WIDTH; i++) sum += (*this)[i];
    return sum;
  }
};

struct Table {
  std::string name;
  std::vector<int> shape;
  int first, strides[3] = {};
  static inline std::vector<const Table*> all;
  static inline int rows = 0;

  Table(std::string name, std::vector<int> shape) : name(name), shape(shape), first(rows) {
    int size = 1;
    for (int axis = shape.size() - 1; axis >= 0; axis--) strides[axis] = size, size *= shape[axis];
    rows += size;
    all.push_back(this);
  }
  int operator()(int i, int j = 0, int k = 0) const {
    return first + i * strides[0] + j * strides[1] + k * strides[2];
  }
};

inline const Table HIDDEN("hidden", {WIDTH}), OUTPUT("output", {2});

// Groups of rows. Each is a planet, but for the first two: what every planet is told, and the whole position.
struct Inputs {
  struct Input {
    short row;
    float amount;
  } inputs[400];
  int count = 0, groups = 0, starts[PLANETS + 3] = {};

  void clear() { count = groups = 0; }
  void add(int row, float amount = 1) { inputs[count++] = {short(row), amount}; }
  void add_all(const Inputs& more) { count = std::copy_n(more.inputs, more.count, inputs + count) - inputs; }
  void end_group() { starts[++groups] = count; }
};

struct Network {
  Row weights[ROWS_MAX] = {}, gradient[ROWS_MAX] = {}, mean[ROWS_MAX] = {}, square[ROWS_MAX] = {};
  Row planets[PLANETS + 2], pooled, hidden;
  int steps = 0;

  Network() {
    for (int row = 0; row < Table::rows; row++)
      for (int i = 0; i < WIDTH; i++)
        weights[row][i] = (below(2001) - 1000) * (row < OUTPUT.first ? 2e-4f : 7e-5f);
  }

  float value(const Inputs& in) {
    if (!in.groups) return 0;
    Row shared = sum_of(in, 0), pool = {};
    for (int group = 2; group < in.groups; group++)
      pool += planets[group] = (shared + sum_of(in, group)).rectified();
    Row sum = sum_of(in, 1);
    pooled = pool;
    for (int i = 0; i < WIDTH; i++) sum += weights[HIDDEN.first + i] * pooled[i];
    hidden = sum.rectified();
    return (pooled * weights[OUTPUT(0)] + hidden * weights[OUTPUT(1)]).sum();
  }

  // Adds to the gradient of the squared error, and returns the error.
  float learn(const Inputs& in, float target) {
    if (!in.groups) return 0;
    float error = value(in) - target;
    gradient[OUTPUT(0)] += pooled * error, gradient[OUTPUT(1)] += hidden * error;
    Row to_hidden = (weights[OUTPUT(1)] * error).where_positive(hidden),
        to_pooled = weights[OUTPUT(0)] * error, to_shared;
    for (int i = 0; i < WIDTH; i++) {
      to_pooled[i] += (to_hidden * weights[HIDDEN(i)]).sum();
      gradient[HIDDEN(i)] += to_hidden * pooled[i];
    }
    for (int group = 2; group < in.groups; group++) {
      Row to_planet = to_pooled.where_positive(planets[group]);
      spread(in, group, to_planet);
      to_shared += to_planet;
    }
    spread(in, 0, to_shared), spread(in, 1, to_hidden);
    return error;
  }

  void step(float rate) {
    rate *= std::min(1.0, ++steps / 300.0);
    for (int row = 0; row < Table::rows; row++) {
      mean[row] = mean[row] * 0.9f + gradient[row] * 0.1f;
      square[row] = square[row] * 0.998f + gradient[row] * gradient[row] * 0.002f;
      for (int i = 0; i < WIDTH; i++)
        weights[row][i] -=
            rate * (mean[row][i] / std::sqrt(square[row][i] + 1e-4f) + 0.01f * weights[row][i]);
      gradient[row] = Row{};
    }
  }

  // As JSON, in thousandths. `hidden` is turned so that a row is one hidden unit's weights.
  void print() {
    std::printf("{\n\"rules_version\":%d", RULES_VERSION);
    for (auto* table : Table::all) {
      std::printf(",\n\"%s\":", table->name.c_str());
      print(*table, 0, table->first);
    }
    std::puts("\n}");
  }

 private:
  void print(const Table& table, size_t axis, int row) {
    bool is_row = axis == table.shape.size();
    for (int i = 0; i < (is_row ? WIDTH : table.shape[axis]); i++) {
      std::putchar(i ? ',' : '[');
      if (!is_row)
        print(table, axis + 1, row + i * table.strides[axis]);
      else
        std::printf("%ld", std::lround(1000 * (&table == &HIDDEN ? weights[HIDDEN(i)][row - HIDDEN.first]
                                                                 : weights[row][i])));
    }
    std::putchar(']');
  }
  Row sum_of(const Inputs& in, int group) const {
    Row sum = {};
    for (int i = in.starts[group]; i < in.starts[group + 1]; i++)
      sum += weights[in.inputs[i].row] * in.inputs[i].amount;
    return sum;
  }
  void spread(const Inputs& in, int group, Row change) {
    for (int i = in.starts[group]; i < in.starts[group + 1]; i++)
      gradient[in.inputs[i].row] += change * in.inputs[i].amount;
  }
};
