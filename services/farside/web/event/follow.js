// Keeps an event, and whatever a page fetches about it, current.

import { call, poll, stream } from "../shell/api.js";
import { identity } from "../shell/me.js";
import { anySignal } from "../shell/signals.js";

// A director can still correct an event that is over.
const LOOK_AGAIN_MS = 5_000;
const FETCH_PAUSE_MS = 150;

export class LiveEvent {
  event = null;
  data = null;
  #request;
  #options;
  #fetch;
  #changed;
  #fetching = null;
  #wanted = null;

  /** `fetch(event, ask)` gives the page's data. `changed()` is called once the event and its data agree. */
  constructor(event_id, options, fetch, changed) {
    [this.#request, this.#options, this.#fetch, this.#changed] = [{ event_id }, options, fetch, changed];
  }

  /** A call about this event. */
  ask = (name, body) => call(name, { ...this.#request, ...body }, this.#options);

  /** Changes that come during a fetch share the next one. */
  #take(event) {
    this.#wanted = event;
    const run = async () => {
      while (this.#wanted) {
        const event = this.#wanted;
        this.#wanted = null;
        [this.data, this.event] = [await this.#fetch(event, this.ask), event];
        this.#changed();
        if (this.#wanted) await new Promise((resolve) => setTimeout(resolve, FETCH_PAUSE_MS));
      }
    };
    return (this.#fetching ??= run().finally(() => (this.#fetching = null)));
  }

  refresh = async () => this.#take(await this.ask("GetEvent"));

  /** It goes on until the page is left, and starts afresh when the reader becomes someone. */
  follow(fail) {
    let reader = null;
    const begin = () => {
      reader?.abort();
      reader = new AbortController();
      const signal = anySignal([this.#options.signal, reader.signal]);
      const take = (event) => this.#take(event).catch(fail);
      poll(() => stream("WatchEvent", this.#request, take, { ...this.#options, signal }), LOOK_AGAIN_MS, signal).catch(fail);
    };
    identity.addEventListener("change", begin, { signal: this.#options.signal });
    begin();
  }
}
