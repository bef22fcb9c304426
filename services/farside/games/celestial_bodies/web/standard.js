// The standard cards, which no view repeats. This is for drawing only, and a test holds it to catalogue.py.

export default {
  "bodies": [
    {"name": "space junk", "price": 1, "shape": [[0, 0]], "near": "attachable", "depth": 1},
    {"name": "satellite", "price": 2, "shape": [[0, 0],[1, 0]], "near": "orthogonal", "special": "row_scan", "depth": 1},
    {"name": "rocket", "price": 3, "shape": [[0, 0],[1, 0],[2, 0]], "special": "column_scan", "depth": 1},
    {"name": "heavy rocket", "price": 4, "shape": [[0, 0],[1, 0],[2, 0],[3, 0]], "near": "orthogonal", "special": "half_scan", "depth": 1},
    {"name": "moon", "price": 5, "shape": [[0, 0],[1, 0],[0, 1],[0, 2],[1, 2]], "near": "centre", "special": "false_report", "centre": [1, 1], "depth": 1},
    {"name": "space station", "price": 6, "shape": [[0, 0],[2, 0],[0, 1],[1, 1],[2, 1],[1, 2]], "special": "kind_reports", "depth": 1},
    {"name": "alien artifact", "price": 7, "shape": [[0, 0],[2, 0],[0, 1],[1, 1],[2, 1],[0, 2],[2, 2]], "special": "afterimage", "depth": 1},
    {"name": "planet", "price": 8, "shape": [[1, 0],[2, 0],[0, 1],[1, 1],[2, 1],[3, 1],[1, 2],[2, 2]], "special": "double_probe", "depth": 1},
    {"name": "asteroid belt", "price": 10, "shape": [[0, 0],[1, 0],[2, 0],[3, 0],[0, 1],[3, 1],[0, 2],[3, 2],[0, 3],[1, 3],[2, 3],[3, 3]], "depth": 2},
    {"name": "nebula", "price": 9, "shape": [[1, 0],[2, 0],[3, 0],[0, 1],[1, 1],[2, 1],[1, 2],[2, 2]], "near": "orthogonal", "special": "beacon", "depth": 3},
    {"name": "star", "price": 15, "shape": [[1, 0],[2, 0],[0, 1],[1, 1],[2, 1],[3, 1],[0, 2],[1, 2],[2, 2],[3, 2],[1, 3],[2, 3]], "near": "all", "special": "income", "depth": 3}
  ],
  "powers": [
    {"power": "half_scan", "price": 2, "depth": 1},
    {"power": "false_report", "price": 3, "depth": 1},
    {"power": "row_scan", "price": 4, "depth": 1},
    {"power": "column_scan", "price": 4, "depth": 1},
    {"power": "kind_reports", "price": 6, "depth": 3},
    {"power": "double_probe", "price": 10, "depth": 3}
  ]
};
