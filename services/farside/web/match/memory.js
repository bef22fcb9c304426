// What this browser notes about matches, which the server can't vouch for.

import { keep, kept } from "../shell/storage.js";

const SEED_HASHES_MAX = 200;
const CALLS_MAX = 50;

/** Noted while the match runs, it later shows that the deal was fixed from then on. */
export function rememberSeedHash({ match_id, seed_hash, status }) {
  if (status !== "running" || seedHashOf(match_id)) return;
  keep("seed-hashes", [[match_id, seed_hash], ...(kept("seed-hashes") ?? [])].slice(0, SEED_HASHES_MAX));
}

export const seedHashOf = (matchId) => new Map(kept("seed-hashes")).get(matchId) ?? "";

/** An event's page takes its entrant to each match once, so that they can come back from it. */
export function isFirstCallTo(matchId) {
  const called = kept("called-to") ?? [];
  keep("called-to", [...new Set([matchId, ...called])].slice(0, CALLS_MAX));
  return !called.includes(matchId);
}
