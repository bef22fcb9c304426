// The hashes in a receipt. They must equal those of the Python package `farside.receipts`, which explains them.
// crypto.subtle won't do: plain HTTP withholds it, and a page that is closing can't wait for it.

import { sha256 } from "../vendor/sha256.js";

const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
const utf8 = (text) => new TextEncoder().encode(text);

function byCodePoints(one, other) {
  let at = 0;
  while (at < one.length && one[at] === other[at]) at++;
  return (one.codePointAt(at) ?? -1) - (other.codePointAt(at) ?? -1);
}

export function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical).join()}]`;
  if (value && typeof value === "object") {
    const pair = (key) => `${JSON.stringify(key)}:${canonical(value[key])}`;
    return `{${Object.keys(value).sort(byCodePoints).map(pair).join()}}`;
  }
  if (typeof value !== "number" || Number.isSafeInteger(value)) return JSON.stringify(value);
  const bytes = new Uint8Array(8);
  new DataView(bytes.buffer).setFloat64(0, value);
  return `#${hex(bytes)}`;
}

export const digest = (value, before = "") => hex(sha256(utf8(before + canonical(value))));

export function seedHash({ seed, rerolls = {} }) {
  const bytes = seed.match(/../g).map((pair) => Number.parseInt(pair, 16));
  return hex(sha256(Uint8Array.from([...bytes, ...utf8(Object.keys(rerolls).length ? canonical(rerolls) : "")])));
}

/** The set-up, from a match as the API describes it. */
export function termsOf({ match_id, created_ms, game, rules_version, options, seed_hash, ...match }) {
  const isSet = ([name, value]) => value && !(name === "timeouts_to_resign" && value === 3);
  const clock = Object.fromEntries(Object.entries(match.clock ?? {}).filter(isSet));
  const [players, unready] = [match.players.map((player) => player.player_id), match.ready_check_seats ?? []];
  return { match_id, created_ms, game, rules_version, options, clock, players, unready, seed_hash };
}

/** The two running hashes that can be checked without the rules, one frame on. */
export const newsAfter = ({ news = "", times = "" }, frame) => ({
  news: digest(
    [frame.events, frame.move_number, frame.waiting_for, frame.resigned, frame.paused, Boolean(frame.result)],
    news,
  ),
  times: digest(frame.at_ms, times),
});

export const hashesAfter = (before, frame) => ({
  ...newsAfter(before, frame),
  views: digest(frame.view, before.views),
  words: digest([frame.log, frame.offers], before.words),
});

export const receiptText = (receipt) => `${JSON.stringify({ ...receipt, checksum: digest(receipt) })}\n`;
