// What this browser notes about matches, which the server can't vouch for or doesn't list.

import { keep, kept } from "../shell/storage.js";

const SEED_HASHES_MAX = 200;
const INVITATIONS_MAX = 20;

/** Noted while the match runs, it later shows that the deal was fixed from then on. */
export function rememberSeedHash({ match_id, seed_hash, status }) {
  if (status !== "running" || seedHashOf(match_id)) return;
  keep("seed-hashes", [[match_id, seed_hash], ...(kept("seed-hashes") ?? [])].slice(0, SEED_HASHES_MAX));
}

export const seedHashOf = (matchId) => new Map(kept("seed-hashes")).get(matchId) ?? "";

export const invitations = () => kept("invitations") ?? [];
export const forgetInvitation = (matchId) => keep("invitations", invitations().filter((each) => each !== matchId));
export const rememberInvitation = (matchId) =>
  keep("invitations", [...new Set([matchId, ...invitations()])].slice(0, INVITATIONS_MAX));
