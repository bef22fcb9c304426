// A map that pans and zooms. Zooming resizes it and panning scrolls it, so it stays sharp and follows the focus.

import { DIRECTIONS } from "../board/keyboard.js";
import { GLIDE, mayMove, pieceIn, restingBox } from "../board/motion.js";
import { iconButton } from "./icons.js";

const ZOOM_MAX = 6;
/** A large picture on a small stage may be zoomed further, until a unit of its `viewBox` is this large. */
const UNIT_PX_MAX = 2;
const ZOOM_STEP = 1.5;
const DRAG_PX = 8;
const KEY_PAN_PX = 60;
const MARGIN_PX = 24;

export class MapPane {
  element = Object.assign(document.createElement("div"), { className: "map-pane", tabIndex: 0 });
  /** Draw the map in this. */
  content = Object.assign(document.createElement("div"), { className: "map-content" });
  #zoom = 1;
  #zoomMax = ZOOM_MAX;
  #fingers = new Map();
  #dragged = false;
  #glide = null;
  #redraw;

  /** `keys` is the element in which + and − zoom. */
  constructor(keys, redraw) {
    this.#redraw = redraw;
    const pane = this.element;
    pane.append(this.content);
    pane.setAttribute("role", "group");
    pane.setAttribute("aria-label", "Map");
    pane.addEventListener("pointerdown", (event) => {
      if (event.isPrimary) this.#fingers.clear();
      this.#dragged = !event.isPrimary;
      this.#fingers.set(event.pointerId, event);
    });
    pane.addEventListener("pointermove", (event) => this.#drag(event));
    for (const type of ["pointerup", "pointercancel"]) {
      pane.addEventListener(type, (event) => this.#fingers.delete(event.pointerId));
    }
    pane.addEventListener("click", (event) => this.#dragged && event.detail && event.stopPropagation(), true);
    pane.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    pane.addEventListener("keydown", (event) => this.#pan(event));
    keys.addEventListener("keydown", (event) => this.#zoomKey(event));
    new ResizeObserver(() => this.#resize()).observe(pane);
  }

  get buttons() {
    return [
      iconButton("further", "Zoom out", () => this.#zoomTo(this.#zoom / ZOOM_STEP), { disabled: this.#zoom === 1 }),
      iconButton("closer", "Zoom in", () => this.#zoomTo(this.#zoom * ZOOM_STEP), {
        disabled: this.#zoom >= this.#zoomMax,
      }),
    ];
  }

  /** Brings pieces into view, and zooms in until the first is `size` pixels across. With none, shows it all. */
  bring({ at, size = 0 }) {
    const pieces = [at ?? []].flat().map((key) => pieceIn(this.content, key));
    if (!pieces.length) return this.#zoomTo(1);
    this.reveal(pieces.filter(Boolean), size);
  }

  reveal(elements, size = 0) {
    if (!elements.length || (this.#zoom === 1 && !size)) return;
    const first = size && restingBox(elements[0]);
    const short = first && size / Math.min(first.width, first.height);
    if (short > 1) this.#zoomTo(this.#zoom * short);
    const [pane, boxes] = [this.element.getBoundingClientRect(), elements.map(restingBox)];
    const shift = (start, end) => {
      const [least, most] = [Math.min(...boxes.map((box) => box[start])), Math.max(...boxes.map((box) => box[end]))];
      const inView = least >= pane[start] + MARGIN_PX && most <= pane[end] - MARGIN_PX;
      return inView && short <= 1 ? 0 : (least + most - pane[start] - pane[end]) / 2;
    };
    this.#panBy(shift("left", "right"), shift("top", "bottom"), mayMove() && short <= 1);
  }

  /** Smooth scrolling would paint the map again at every frame, so it jumps, and then glides there as one picture. */
  #panBy(left, top, glides) {
    if (!left && !top) return;
    const seen = this.content.getBoundingClientRect();
    this.#glide?.cancel();
    this.element.scrollBy(left, top);
    const { x, y } = this.content.getBoundingClientRect();
    if (!glides || (x === seen.x && y === seen.y)) return;
    this.#glide = this.content.animate({ translate: [`${seen.x - x}px ${seen.y - y}px`, "0 0"] }, GLIDE);
  }

  /** An SVG keeps its shape, so the content grows only as far as the picture does. */
  #resize() {
    const { clientWidth: width, clientHeight: height } = this.element;
    const box = this.content.firstElementChild?.viewBox?.baseVal;
    const fit = box?.width && Math.min(width / box.width, height / box.height);
    const grown = (share) => `${100 * Math.max(1, this.#zoom * (share || 1))}%`;
    this.content.style.width = grown(fit && (fit * box.width) / width);
    this.content.style.height = grown(fit && (fit * box.height) / height);
    this.#zoomMax = Math.max(ZOOM_MAX, fit ? UNIT_PX_MAX / fit : 0);
    this.element.dataset.zoomLeft = this.#zoomMax / this.#zoom;
  }

  /** The point under `around` stays where it is. */
  #zoomTo(wanted, around) {
    const zoom = wanted < 1.02 ? 1 : Math.min(this.#zoomMax, wanted);
    if (zoom === this.#zoom) return;
    this.#glide?.cancel();
    const pane = this.element.getBoundingClientRect();
    const [x, y] = around ?? [pane.x + pane.width / 2, pane.y + pane.height / 2];
    const [before, factor] = [this.content.getBoundingClientRect(), zoom / this.#zoom];
    this.#zoom = zoom;
    this.#resize();
    const after = this.content.getBoundingClientRect();
    const shift = (point, start, length) =>
      after[start] + after[length] / 2 + (point - before[start] - before[length] / 2) * factor - point;
    this.element.scrollBy(shift(x, "x", "width"), shift(y, "y", "height"));
    this.#redraw();
  }

  #drag(event) {
    const last = this.#fingers.get(event.pointerId);
    if (!last || !event.buttons) return;
    const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    if (!this.#dragged && apart(event, last) < DRAG_PX) return;
    this.#dragged = true;
    this.element.setPointerCapture(event.pointerId);
    this.#fingers.set(event.pointerId, event);
    const other = [...this.#fingers.values()].find((each) => each !== event);
    if (other)
      this.#zoomTo((this.#zoom * apart(event, other)) / (apart(last, other) || 1), [other.clientX, other.clientY]);
    else this.element.scrollBy(last.clientX - event.clientX, last.clientY - event.clientY);
  }

  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    // A trackpad's pinch comes as small turns of the wheel with Ctrl.
    this.#zoomTo(this.#zoom * 2 ** (-pixels / (event.ctrlKey ? 100 : 400)), [event.clientX, event.clientY]);
  }

  #pan(event) {
    if (event.target !== this.element || this.#zoom === 1 || !(event.key in DIRECTIONS)) return;
    event.preventDefault();
    this.element.scrollBy(...DIRECTIONS[event.key].map((each) => each * KEY_PAN_PX));
  }

  #zoomKey({ key, target, ctrlKey, metaKey }) {
    const factor = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP, 0: 0 }[key];
    if (factor === undefined || ctrlKey || metaKey || target.matches("input, textarea, select")) return;
    this.#zoomTo(this.#zoom * factor);
    if (this.content.contains(target)) this.reveal([target]);
  }
}
