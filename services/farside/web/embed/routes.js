// The pages that other sites may frame. Each is opened as nobody, and only shows things.

export const EMBEDS = [
  ["/embed/events/:id/standings", () => import("../pages/event-standings.js")],
  ["/embed/events/:id/teams", () => import("../pages/event-teams.js")],
  ["/embed/events/:id/pairings", () => import("../pages/event-pairings.js")],
  ["/embed/events/:id/bracket", () => import("../pages/event-bracket.js")],
  ["/embed/series/:id", () => import("./series.js")],
  ["/embed/matches/:id", () => import("../pages/plain.js")],
  ["/embed/matches/:id/replay", () => import("../pages/replay.js")],
];
