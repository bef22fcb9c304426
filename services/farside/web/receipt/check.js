// Holds a match's file against a receipt, as far as that can be done without the game's rules.

import { canonical, digest, newsAfter, seedHash, termsOf } from "./hashes.js";

const RULED = ["ruled", "void", "taken_back"];
const TERMS = {
  match_id: "match id",
  created_ms: "starting time",
  game: "game",
  rules_version: "rules version",
  options: "set of options",
  clock: "clock",
  players: "seating",
  unready: "ready check",
  seed_hash: "seed",
};

/** Its message says how the file differs from the receipt. */
export class Mismatch extends Error {}

function insist(holds, otherwise) {
  if (!holds) throw new Mismatch(otherwise);
}

const same = (one, other) => canonical(one ?? null) === canonical(other ?? null);

/** Gives the names that have changed, as `[then, now]`. */
function checkHeader({ setup, ...header }, receipt) {
  const terms = termsOf({ ...header, ...setup, ready_check_seats: setup.unready, seed_hash: seedHash(setup) });
  for (const [name, words] of Object.entries(TERMS))
    insist(same(terms[name], receipt.setup[name]), `It gives another ${words} than the one that you played with.`);
  insist(["", digest(terms)].includes(receipt.setup_hash), "Its set-up isn't the one whose fingerprint was published.");
  const renamed = receipt.names
    .map((name, seat) => [name, header.players[seat].name])
    .filter(([then, now]) => then !== now);
  // A player may take any new name, even a rival's. Only an exchange is taken for a change to the file.
  const changes = new Map(renamed);
  for (const [start] of renamed) {
    let name = start;
    for (let steps = changes.size; steps > 0; steps--) {
      name = changes.get(name);
      insist(name !== start, "It has the players' names swapped.");
    }
  }
  return renamed;
}

/** The seat's frames, with only what `newsAfter` reads, and the line of each. */
function framesOf(entries, seat) {
  const frames = [];
  let [resigned, paused] = [[], false];
  for (const [index, entry] of entries.entries()) {
    resigned = resigned.concat(entry.resigned ?? []);
    if (entry.command === "pause" || entry.command === "unpause") paused = entry.command === "pause";
    if (Math.floor(entry.told / 2 ** (seat + 2)) % 2 !== 1) continue;
    const told = (entry.events ?? []).filter(([to]) => to === "public" || (Array.isArray(to) && to.includes(seat)));
    frames.push({
      line: index + 2,
      at_ms: entry.at,
      events: told.map(([, event]) => event),
      move_number: entry.numbers[seat],
      waiting_for: entry.waiting ?? [],
      resigned,
      paused: (paused && !entry.result) || entry.unready?.length > 0,
      result: entry.result,
    });
  }
  return frames;
}

function checkStretch(frames, { after, first, last, news, times }) {
  insist(last <= frames.length, "It ends sooner than the match that you played.");
  let hashes = {};
  for (let number = first; number <= last; number++) {
    const events = frames.slice(number === first ? after : number - 1, number).flatMap((frame) => frame.events);
    hashes = newsAfter(hashes, { ...frames[number - 1], events });
  }
  const [from, to] = [frames[Math.min(after, first - 1)].line, frames[last - 1].line];
  const where = from === to ? `line ${to}` : `lines ${from} to ${to}`;
  insist(hashes.news === news, `Its events, in ${where}, aren't the ones that you were shown.`);
  insist(hashes.times === times, `Its times, in ${where}, aren't the ones that you were shown.`);
}

/** Gives the numbers of the moves that were sent and played. A resignation's is null. */
function checkSent(entries, { seat, sent }) {
  const own = entries.filter((entry) => entry.command === "move" && entry.seat === seat);
  const moves = new Map(own.map((entry) => [entry.number, entry.move]));
  const hasLeft = entries.some((entry) => entry.resigned?.includes(seat));
  const played = new Set();
  for (const { number, move, answered } of sent) {
    // The file has a move with its defaults filled in.
    const stored = moves.get(number);
    const agrees = number === null ? hasLeft : stored && same(stored, { ...stored, ...JSON.parse(move) });
    if (agrees) played.add(number);
    else if (number === null) insist(!answered, "It lacks your resignation.");
    else insist(!answered, stored ? "It has another move in place of one of yours." : "It lacks one of your moves.");
  }
  return played;
}

function checkResult({ result, outcome }, shown) {
  // A ruling is laid over the last frame, and is no part of the record. So is an event's tie-break.
  const played = RULED.includes(shown.cause)
    ? []
    : ["scores", "cause", "outcomes", ...(shown.tie_break ? [] : ["ranks"])];
  const recorded = { ending: "played_out", ...result, ...outcome };
  for (const name of ["ending", ...played])
    insist(same(recorded[name], shown[name]), "It gives another ending than the one that you were shown.");
}

/** Gives how much the receipt covers, or throws a Mismatch. `pause` is awaited between stretches of work. */
export async function holdAgainst(lines, receipt, pause = () => {}) {
  const { seat } = receipt;
  const [header, ...entries] = lines.map((line) => JSON.parse(line));
  const renamed = checkHeader(header, receipt);
  const end = entries.findIndex((entry) => entry.result);
  insist(end >= 0, "It stops before the match ends.");
  insist(end === entries.length - 1, "It goes on after the match ends.");
  const [played, frames, told] = [checkSent(entries, receipt), framesOf(entries, seat), new Set()];
  for (const stretch of [...receipt.shown].sort((one, other) => one.last - other.last)) {
    await pause();
    checkStretch(frames, stretch);
    for (let number = stretch.after; number < stretch.last; number++) told.add(number);
  }
  if (receipt.result) checkResult(entries[end], receipt.result);
  const own = (command) => entries.filter((entry) => entry.seat === seat && entry.command === command);
  const unsent = own("move").filter((entry) => !played.has(entry.number)).length;
  const unsentResignation = !played.has(null) && own("resign").some((entry) => !entry.cause);
  return {
    whole: !unsent && !unsentResignation && told.size === frames.length,
    moves: own("move").length - unsent,
    unsent,
    unsentResignation,
    timeouts: own("timeout").length,
    unanswered: new Set(receipt.sent.map((each) => each.number).filter((number) => !played.has(number))).size,
    missed: frames.length - told.size,
    ruled: Boolean(header.ruling) || RULED.includes(receipt.result?.cause),
    renamed,
  };
}
