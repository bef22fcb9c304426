// Every page, by address. A page's module is fetched when it is first visited.

export const ROUTES = [
  ["/", () => import("../pages/front.js")],
  ["/games/:id", () => import("../pages/game.js")],
  ["/games/:id/learn", () => import("../pages/learn.js")],
  ["/queue/:id", () => import("../pages/queue.js")],
  ["/join/:invitation", () => import("../pages/join.js")],
  ["/matches", () => import("../pages/my-matches.js")],
  ["/matches/:id", () => import("../pages/match.js")],
  ["/matches/:id/replay", () => import("../pages/replay.js")],
  ["/matches/:id/cast", () => import("../pages/cast.js")],
  ["/matches/:id/plain", () => import("../pages/plain.js")],
  ["/watch", () => import("../pages/watch.js")],
  ["/events", () => import("../pages/events.js")],
  ["/events/new", () => import("../pages/event-settings.js")],
  ["/events/:id", () => import("../pages/event.js")],
  ["/events/:id/pairings", () => import("../pages/event-pairings.js")],
  ["/events/:id/standings", () => import("../pages/event-standings.js")],
  ["/events/:id/bracket", () => import("../pages/event-bracket.js")],
  ["/events/:id/entrants", () => import("../pages/event-entrants.js")],
  ["/events/:id/entrants/:entrant", () => import("../pages/event-entrant.js")],
  ["/events/:id/archive", () => import("../pages/event-archive.js")],
  ["/events/:id/log", () => import("../pages/event-log.js")],
  ["/events/:id/plain", () => import("../pages/event-plain.js")],
  ["/events/:id/print", () => import("../pages/event-print.js")],
  ["/events/:id/desk", () => import("../pages/event-desk.js")],
  ["/events/:id/settings", () => import("../pages/event-settings.js")],
  ["/leaderboards", () => import("../pages/leaderboards.js")],
  ["/players/:id", () => import("../pages/player.js")],
  ["/admin", () => import("../pages/admin.js")],
  ["/account", () => import("../pages/account.js")],
  ["/sign-in", () => import("../pages/sign-in.js")],
  ["/dev", () => import("../pages/dev.js")],
];

// The header's links.
export const NAVIGATION = [
  ["/", "Play"],
  ["/matches", "My matches"],
  ["/watch", "Watch"],
  ["/events", "Events"],
  ["/leaderboards", "Ratings"],
];
