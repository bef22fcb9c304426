// Tells a meant click from the second half of a double click, and from a long press that only asks.

const DOUBLE_CLICK_MS = 400;
const SAME_PLACE_PX = 24;
const LONG_PRESS_MS = 500;

export class Clicks {
  /** Whether the last input was a finger. */
  touching = false;
  #pressedAt = 0;
  #last = null;

  constructor(root) {
    root.addEventListener("pointerdown", (event) => {
      [this.touching, this.#pressedAt] = [event.pointerType === "touch", event.timeStamp];
    });
    root.addEventListener("keydown", () => {
      this.touching = false;
    });
    root.addEventListener("pointermove", (event) => {
      if (event.pointerType === "mouse" && !this.#isNear(event)) this.#last = null;
    });
    root.addEventListener("contextmenu", (event) => {
      if (this.touching && event.target.closest("[data-target], [data-explains]")) event.preventDefault();
    });
  }

  #isNear({ clientX, clientY }) {
    return this.#last && Math.hypot(clientX - this.#last.clientX, clientY - this.#last.clientY) < SAME_PLACE_PX;
  }

  /** It goes by place and not by target, since the first click may have put another target there. */
  isMeant(event) {
    if (!event.detail) return true;
    if (this.touching && event.timeStamp - this.#pressedAt > LONG_PRESS_MS) return false;
    return !this.isSecond(event);
  }

  isSecond(event) {
    return this.#isNear(event) && event.timeStamp - this.#last.timeStamp < DOUBLE_CLICK_MS;
  }

  /** Notes a click that changed something. The keyboard's have no `detail`. */
  count(event) {
    this.#last = event.detail ? event : null;
  }
}
