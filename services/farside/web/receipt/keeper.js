// Builds a seat's receipt from a page's notes, while the browser is idle. `farside.receipts.keeper` does the same.

import { hashesAfter, termsOf } from "./hashes.js";
import { storedReceipt, storeReceipt } from "./storage.js";

const STRETCH_FRAMES_MAX = 50;
const STRETCHES_MAX = 2_000;
const SENT_MAX = 20_000;
const FIELDS_MAX = 1_000;
const SAVE_AFTER_MS = 1_000;
const SLICE_MS = 4;
// Taps come in runs, and hashing a large frame would keep the next one waiting.
const [AFTER_TAP_MS, PUT_OFF_MS_MAX] = [700, 10_000];
// After any other refusal, an earlier attempt may still have been played.
const NOT_PLAYED = [
  "illegal_move",
  "not_your_turn",
  "conflict",
  "match_over",
  "paused",
  "bad_request",
  "too_large",
  "too_many",
];

// optional: api.Window.requestIdleCallback, as a short timer stands in for it.
/** Settles when the browser has nothing better to do. */
export const idle = () =>
  new Promise((resolve) =>
    typeof requestIdleCallback === "function"
      ? requestIdleCallback(resolve, { timeout: 1_000 })
      : setTimeout(resolve, 20),
  );

function addFields(value, fields, path = "") {
  if (!value || typeof value !== "object") return;
  if (Array.isArray(value)) for (const each of value) addFields(each, fields, path);
  else for (const name of Object.keys(value)) addFields(value[name], fields.add(`${path}.${name}`), `${path}.${name}`);
}

export class Keeper {
  #match;
  #notes;
  #timer = null;
  #tappedAt = -Infinity;
  #sent = new Map();
  #fields = new Set();
  #shown = [];
  #result = null;
  /** What this page last stored of its own, as JSON. It may have grown, or been refused, since. */
  #given = new Set();
  /** The receipt as it was last stored, with the part of every other tab and earlier visit. */
  receipt = null;

  constructor(match, notes, signal) {
    [this.#match, this.#notes] = [match, notes];
    const saveAll = () => this.#take(Infinity);
    addEventListener("pagehide", saveAll, { signal });
    document.addEventListener("visibilitychange", saveAll, { signal });
    const noteTap = ({ pointerType, timeStamp }) => {
      if (pointerType === "touch") this.#tappedAt = timeStamp;
    };
    addEventListener("pointerdown", noteTap, { signal });
    this.soon();
  }

  soon() {
    // A new frame is about to be tapped on.
    if (this.#tappedAt > -Infinity) this.#tappedAt = performance.now();
    const due = performance.now() + PUT_OFF_MS_MAX;
    const look = async () => {
      await idle();
      const now = performance.now();
      if (now < Math.min(due, this.#tappedAt + AFTER_TAP_MS)) this.#timer = setTimeout(look, AFTER_TAP_MS);
      else if (this.#take(now + SLICE_MS)) look();
      else this.#timer = null;
    };
    this.#timer ??= setTimeout(look, SAVE_AFTER_MS);
  }

  async catchUp() {
    clearTimeout(this.#timer);
    do await idle();
    while (this.#take(performance.now() + SLICE_MS));
    this.#timer = null;
  }

  /** Takes in notes until that time, and saves once there are no more. Says whether any are left. */
  #take(untilMs) {
    if (!this.#notes.length) return false;
    do {
      const [kind, ...note] = this.#notes.shift();
      if (kind === "frame") this.#noteFrame(JSON.parse(note[0]).item, note[1]);
      else this.#noteSent(...note);
    } while (this.#notes.length && performance.now() < untilMs);
    if (!this.#notes.length) this.#save();
    return this.#notes.length > 0;
  }

  #noteSent(number, move, answer) {
    const key = `${number} ${move}`;
    if (this.#sent.get(key)?.answered) return;
    if (NOT_PLAYED.includes(answer)) this.#sent.delete(key);
    else this.#sent.set(key, { number, move, answered: answer === "done" });
  }

  #noteFrame(frame, after) {
    if (frame.seat !== this.#match.seat) return;
    if (frame.result) {
      const { ranks, scores, ending, cause, outcomes, tie_break } = frame.result;
      this.#result ??= { ranks, scores, ending, cause, outcomes, tie_break };
    }
    if (this.#fields.size <= FIELDS_MAX) addFields(frame.view, this.#fields);
    const [last, open, tooMany] = [frame.frame, this.#shown.at(-1), this.#fields.size > FIELDS_MAX];
    const fields = tooMany ? 0 : this.#fields.size;
    const follows = open?.last === after && last === after + 1 && open.fields === fields;
    const before =
      follows && last - open.first < STRETCH_FRAMES_MAX
        ? this.#shown.pop()
        : { after: Math.min(after, last), first: last };
    const stretch = { ...before, last, fields, ...hashesAfter(before, frame), ...(tooMany && { views: "" }) };
    if (this.#shown.length < STRETCHES_MAX) this.#shown.push(stretch);
  }

  /** A match that was over when the page opened gets no new receipt, as it wasn't played here. */
  #blank() {
    const { status, setup_hash, seat, players } = this.#match;
    if (status === "finished") return null;
    const [setup, names] = [termsOf(this.#match), players.map((player) => player.name)];
    return {
      farside_receipt: 1,
      setup_hash,
      setup,
      in_play: true,
      seat,
      names,
      sent: [],
      fields: [],
      shown: [],
      result: null,
    };
  }

  #save() {
    const base = storedReceipt(this.#match) ?? this.receipt ?? this.#blank();
    if (!base) return;
    const own = [...this.#fields];
    const fields = [...new Set([...base.fields, ...own.slice(0, FIELDS_MAX)])];
    const order = fields.map((path) => own.indexOf(path));
    const marks = (count) => order.map((index) => (index >= 0 && index < count ? 1 : 0)).join("");
    const marked = (stretch) => ({ ...stretch, fields: marks(stretch.fields).replace(/0+$/, "") });
    const given = new Set();
    const joined = (stored, mine, most) => {
      const all = new Set(stored.map((each) => JSON.stringify(each)).filter((text) => !this.#given.has(text)));
      for (const text of mine.map((each) => JSON.stringify(each))) {
        if (!all.has(text)) given.add(text);
        all.add(text);
      }
      return [...all].slice(0, most).map((text) => JSON.parse(text));
    };
    const sent = joined(base.sent, [...this.#sent.values()], SENT_MAX);
    const shown = joined(base.shown, this.#shown.map(marked), STRETCHES_MAX);
    [this.#given, this.receipt] = [given, { ...base, sent, fields, shown, result: base.result ?? this.#result }];
    storeReceipt(this.receipt);
  }
}
