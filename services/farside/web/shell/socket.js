// One WebSocket that is kept open. A sleeping phone leaves a dead one that looks alive, so silence is tested.

const QUIET_MS_MAX = 10_000;
const ANSWER_MS_MAX = 8_000;
const DOUBT_MS = 3_000;
const RETRY_MS_MAX = 3_000;

export class Socket {
  #socket = null;
  #timer = 0;
  #doubtTimer = 0;
  #failures = 0;
  #listener;

  /** The listener has `opened()`, `heard(message, text)`, `doubted()` and `lost()`. */
  constructor(listener) {
    this.#listener = listener;
    this.#connect();
    const wake = () => (this.#socket ? this.probe() : this.#connect());
    addEventListener("online", wake);
    addEventListener("offline", () => {
      this.probe();
      listener.doubted();
    });
    document.addEventListener("visibilitychange", () => document.hidden || wake());
  }

  /** False if there is no connection now. */
  send(message) {
    const open = this.#socket?.readyState === WebSocket.OPEN;
    if (open) this.#socket.send(JSON.stringify(message));
    return open;
  }

  #after(ms, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }

  #connect() {
    const socket = (this.#socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/v1/socket`));
    const alive = () => {
      this.#stopDoubting();
      this.#after(QUIET_MS_MAX, () => this.probe());
    };
    socket.onopen = () => {
      this.#failures = 0;
      alive();
      this.#listener.opened();
    };
    socket.onmessage = ({ data }) => {
      alive();
      this.#listener.heard(JSON.parse(data), data);
    };
    socket.onclose = () => this.#drop();
    this.#after(ANSWER_MS_MAX, () => this.#drop());
  }

  /** Asks for a sign of life, unless one is already owed. */
  probe() {
    if (this.#doubtTimer || !this.send({ id: 0, call: "Ping" })) return;
    this.#doubtTimer = setTimeout(() => this.#listener.doubted(), DOUBT_MS);
    this.#after(ANSWER_MS_MAX, () => this.#drop());
  }

  #stopDoubting() {
    clearTimeout(this.#doubtTimer);
    this.#doubtTimer = 0;
  }

  #drop() {
    const socket = this.#socket;
    socket.onopen = socket.onmessage = socket.onclose = this.#socket = null;
    socket.close();
    this.#stopDoubting();
    // Jitter, so that a whole club doesn't come back in the same instant.
    const wait = Math.min(RETRY_MS_MAX, 200 * 2 ** this.#failures++) * (0.5 + Math.random() / 2);
    this.#after(wait, () => this.#connect());
    this.#listener.lost();
  }
}
