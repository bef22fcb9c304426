// The standard cards, which no view repeats. This is for drawing only, and a test holds it to catalogue.py and powers.py.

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
    {"power": "half_scan", "price": 2, "effects": [{"does": "half_scan"}], "depth": 1},
    {"power": "false_report", "price": 3, "effects": [{"does": "false_report"}], "depth": 1},
    {"power": "row_scan", "price": 4, "effects": [{"does": "row_scan"}], "depth": 1},
    {"power": "column_scan", "price": 4, "effects": [{"does": "column_scan"}], "depth": 1},
    {"power": "kind_reports", "price": 6, "effects": [{"does": "kind_reports"}], "depth": 3},
    {"power": "double_probe", "price": 10, "effects": [{"does": "double_probe"}], "depth": 3}
  ],
  "abilities": {
    "half_scan": {"title": "Half scan", "text": "Chart half a row or column, {}.", "worth": 2, "amount": "uses"},
    "row_scan": {"title": "Row scan", "text": "Chart a row, {}.", "worth": 4, "amount": "uses"},
    "column_scan": {"title": "Column scan", "text": "Chart a column, {}.", "worth": 4, "amount": "uses"},
    "square_scan": {"title": "Square scan", "text": "Chart a 3 by 3 square, {}.", "worth": 4, "amount": "uses"},
    "false_report": {"title": "False report", "text": "Hide a hit, or fake one, {}.", "worth": 3, "amount": "uses"},
    "named_hit": {"title": "Named hit", "text": "Your hit names the body, {}.", "worth": 0.5, "amount": "uses"},
    "kind_reports": {"title": "Kind reports", "text": "Your hits name the body.", "worth": 6, "amount": null},
    "second_probe": {"title": "Second probe", "text": "Get a second probe, {}.", "worth": 0.5, "amount": "uses"},
    "double_probe": {"title": "Double probe", "text": "Probe twice a turn.", "worth": 10, "amount": null},
    "bounty": {"title": "Bounty", "text": "Gain {} for each body you conquer.", "worth": 3, "amount": "coins"},
    "salvage": {"title": "Salvage", "text": "Gain {} for each body you lose.", "worth": 3, "amount": "coins"}
  }
};
