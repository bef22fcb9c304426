// Keeps an event, and whatever a page reads about it, current. The server sends only what changes.

import { call, Refusal, stream } from "../shell/api.js";
import { identity } from "../shell/me.js";
import { onRename } from "../shell/names.js";
import { anySignal } from "../shell/signals.js";
import { applied } from "./changes.js";

export class LiveEvent {
  event = null;
  data = null;
  #request;
  #options;
  #fetch;
  #changed;
  #fail;
  #following = null;
  /** Each read that is followed, as JSON, in the order of the answers. */
  #reads = [];
  #latest = null;
  #waiting = [];

  /**
   * `fetch(event, read)` gives the page's data, and is run at each change. `read(name, body, ifRefused)` gives an answer that is
   * followed. For any other it gives undefined, and `fetch` is run again once that has come. `changed()` is called when all agree.
   */
  constructor(event_id, options, fetch, changed) {
    [this.#request, this.#options, this.#fetch, this.#changed] = [{ event_id }, options, fetch, changed];
  }

  /** A call about this event. */
  ask = (name, body) => call(name, { ...this.#request, ...body }, this.#options);

  #open(reads) {
    this.#following?.abort();
    [this.#following, this.#reads, this.#latest] = [new AbortController(), reads, null];
    const signal = anySignal([this.#options.signal, this.#following.signal]);
    const take = ({ change }) => {
      this.#latest = applied(this.#latest, change);
      this.#run();
    };
    stream("FollowEvent", { ...this.#request, reads: reads.map((each) => JSON.parse(each)) }, take, { ...this.#options, signal }).catch(this.#fail);
  }

  #run() {
    if (!this.#latest) return;
    const [{ event, answers }, used] = [this.#latest, new Set()];
    const read = (name, body = {}, ifRefused) => {
      const key = JSON.stringify({ call: name, body });
      used.add(key);
      const { ok, error } = answers[this.#reads.indexOf(key)] ?? {};
      if (error && !ifRefused) throw new Refusal(error.code, error.message);
      return error ? ifRefused(error) : ok;
    };
    const isWhole = () => [...used].every((key) => this.#reads.includes(key));
    try {
      const data = this.#fetch(event, read);
      if (isWhole()) this.#show(event, data);
    } catch (error) {
      if (isWhole()) return this.#fail(error);
    }
    if (!isWhole() || used.size < this.#reads.length) this.#open([...used]);
  }

  #show(event, data) {
    [this.event, this.data] = [event, data];
    this.#changed();
    this.#waiting = this.#waiting.filter(({ revision, resolve }) => revision > event.revision || void resolve());
  }

  /** Runs `fetch` again. It settles once the page shows the outcome, at that revision or a later one. */
  update = (revision = 0) =>
    new Promise((resolve) => {
      this.#waiting.push({ revision, resolve });
      this.#run();
    });

  /** Settles once the page shows all that had happened by now. */
  refresh = () => {
    this.#open(this.#reads);
    return this.update();
  };

  /** It goes on until the page is left, and starts afresh when the reader becomes someone. `expected` are the likely reads. */
  follow(fail, expected = []) {
    const { signal } = this.#options;
    this.#fail = fail;
    // New names come as changes, so the page needn't be opened anew.
    onRename(() => {}, signal);
    identity.addEventListener("change", () => this.#open(this.#reads), { signal });
    this.#open(expected.map(([name, body]) => JSON.stringify({ call: name, body })));
  }
}
