// One viewer's frames of a match, fetched a part at a time as they are looked at.

import { isCaster } from "../match/open.js";
import { call, connection } from "../shell/api.js";
import { me } from "../shell/me.js";

const PART_STEPS = 50;
const PARTS_KEPT_MAX = 24;

const partOf = (step) => Math.floor((step - 1) / PART_STEPS);

export class Track {
  /** How many steps the match had when this track last asked. */
  steps = 0;
  #parts = new Map();
  #fetching = Promise.resolve();
  #match;
  #viewer;
  #signal;

  /** `viewer` is a seat's number as text, "public" or "everything". */
  constructor(match, viewer, signal) {
    [this.#match, this.#viewer, this.#signal] = [match, viewer, signal];
  }

  has(step) {
    return this.#parts.get(partOf(step))?.steps >= step;
  }

  /** Fetches the part that holds `step`, unless it is here. */
  fetch(step) {
    const run = async () => {
      if (this.has(step)) return;
      const { frames, earlier_log: log, steps } = await this.#ask(partOf(step));
      for (const each of frames) each.lines = log.push(...each.frame.log);
      this.#parts.set(partOf(step), { frames, log, steps });
      const distance = (part) => Math.abs(part - partOf(step));
      const furthestFirst = [...this.#parts.keys()].sort((a, b) => distance(b) - distance(a));
      if (this.#parts.size > PARTS_KEPT_MAX) this.#parts.delete(furthestFirst[0]);
      this.steps = Math.max(this.steps, steps);
    };
    return (this.#fetching = this.#fetching.then(run));
  }

  // Over HTTP a part comes compressed, and may come from a cache. The socket waits out an outage, and words a refusal.
  async #ask(part) {
    const [{ match_id, status, closed, delay_s, private: isPrivate }, viewer, signal] = [this.#match, this.#viewer, this.#signal];
    // Some proxies keep no answer to a request that has a token.
    const needsToken = me() && (isPrivate || delay_s || status !== "finished");
    const headers = needsToken ? { Authorization: `Bearer ${me().token}` } : {};
    const overHttp = async () => {
      const answer = await fetch(`/v1/matches/${match_id}/replay/${viewer}/${part}`, { headers, signal });
      return answer.ok ? answer.json() : null;
    };
    const isRefused = closed || (status !== "finished" && !isCaster(this.#match));
    const found = connection.away || isRefused ? null : await overHttp().catch(() => null);
    return found ?? call("GetReplayPart", { match_id, viewer, part }, { signal });
  }

  /** The viewer's frame and the end of their log at a step, and whether that step told them anything. Null if it isn't here yet. */
  at(step) {
    const part = this.#parts.get(partOf(step));
    const found = this.has(step) && part.frames.findLast((each) => each.step <= step);
    return found ? { frame: found.frame, log: part.log.slice(0, found.lines), told: found.step === step } : null;
  }
}
