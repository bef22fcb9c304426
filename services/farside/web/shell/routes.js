// Every page, by address. A page's module is fetched when it is first visited.

export const ROUTES = [
  ["/", () => import("../pages/front.js")],
  ["/matches/:id", () => import("../pages/match.js")],
];

// The header's links.
export const NAVIGATION = [["/", "Play"]];
