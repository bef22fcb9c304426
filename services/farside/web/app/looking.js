// Tells the server while a player has their table in view, so that none of their devices is buzzed about it.

import { call } from "../shell/api.js";
import { registration } from "./worker.js";

const RENEW_MS = 20_000;

async function clearNotifications(tag) {
  for (const each of (await (await registration)?.getNotifications?.({ tag })) ?? []) each.close();
}

export function reportLooking(match_id, signal) {
  const report = (away) => {
    call("SetLooking", { match_id, away }, { repeat: false }).catch(() => {});
    if (!away) clearNotifications(`/matches/${match_id}`).catch(() => {});
  };
  const renew = () => document.hidden || report(false);
  const timer = setInterval(renew, RENEW_MS);
  document.addEventListener("visibilitychange", () => report(document.hidden), { signal });
  signal.addEventListener("abort", () => {
    clearInterval(timer);
    report(true);
  });
  renew();
}
