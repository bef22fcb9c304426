// Every page, by address. A page's module is fetched when it is first visited.

export const ROUTES = [
  ["/", () => import("../pages/front.js")],
  ["/games/:id", () => import("../pages/game.js")],
  ["/queue/:id", () => import("../pages/queue.js")],
  ["/join/:invitation", () => import("../pages/join.js")],
  ["/matches", () => import("../pages/my-matches.js")],
  ["/matches/:id", () => import("../pages/match.js")],
  ["/matches/:id/replay", () => import("../pages/replay.js")],
  ["/matches/:id/cast", () => import("../pages/cast.js")],
  ["/matches/:id/plain", () => import("../pages/plain.js")],
  ["/watch", () => import("../pages/watch.js")],
  ["/account", () => import("../pages/account.js")],
  ["/sign-in", () => import("../pages/sign-in.js")],
  ["/dev", () => import("../pages/dev.js")],
];

// The header's links.
export const NAVIGATION = [
  ["/", "Play"],
  ["/matches", "My matches"],
  ["/watch", "Watch"],
];
