// Brief motion between two frames. A piece is known by its key, so it glides even if it is drawn elsewhere.

import { Directive, directive } from "../vendor/directive.js";
import { noChange } from "../vendor/lit-html.js";

const GLIDE = { duration: 420, easing: "cubic-bezier(0.3, 0, 0.2, 1)" };
const TURN = { duration: 360, easing: "ease-out" };
// An SVG shape turns about the picture's corner unless it is told otherwise.
const ABOUT_ITS_CENTRE = { transformBox: "fill-box", transformOrigin: "center" };

const details = new WeakMap();
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export const mayMove = () => !stillness.matches && !document.hidden;

class Piece extends Directive {
  update({ element }, [key, options = {}]) {
    if (element.dataset.piece !== String(key)) element.dataset.piece = key;
    details.set(element, options);
    return noChange;
  }
}

export const piece = directive(Piece);

function placeOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return width || height ? { x: x + width / 2, y: y + height / 2 } : null;
}

function survey(root) {
  const found = new Map();
  for (const element of root.querySelectorAll("[data-piece]")) {
    const place = placeOf(element);
    const picture = element.ownerSVGElement;
    const matrix = place && picture?.getScreenCTM();
    if (place) found.set(element.dataset.piece, { element, picture, matrix, ...place, ...details.get(element) });
  }
  return found;
}

/** The piece of that key that is on show, if any. */
export const pieceIn = (root, key) => [...root.querySelectorAll(`[data-piece="${CSS.escape(key)}"]`)].find(placeOf);

/** A map may have been panned or zoomed since, which moves no piece of it. */
function placeNow(from, { picture, matrix }) {
  if (!picture || picture !== from.picture) return from;
  return new DOMPoint(from.x, from.y).matrixTransform(from.matrix.inverse()).matrixTransform(matrix);
}

function glide({ element, x, y }, from) {
  let [dx, dy] = [from.x - x, from.y - y];
  if (Math.hypot(dx, dy) < 2) return;
  if (element.ownerSVGElement) {
    const { a, b, c, d } = element.parentNode.getScreenCTM().inverse();
    [dx, dy] = [a * dx + c * dy, b * dx + d * dy];
  }
  element.animate({ translate: [`${dx}px ${dy}px`, "0 0"] }, GLIDE);
}

/** Runs `redraw`, and then moves each piece from where it was. */
export function withMotion(root, redraw) {
  if (!mayMove()) return redraw();
  const before = survey(root);
  redraw();
  for (const { element } of before.values()) {
    for (const animation of element.getAnimations()) if (animation.constructor === Animation) animation.cancel();
  }
  for (const [key, now] of survey(root)) {
    const was = before.get(key);
    const origin = was ?? before.get(now.from);
    if (origin) glide(now, placeNow(origin, now));
    else now.element.animate({ opacity: [0, 1] }, TURN);
    if (was && was.face !== now.face) {
      now.element.animate(
        ["0 1", "1 1"].map((scale) => ({ scale, ...ABOUT_ITS_CENTRE })),
        TURN,
      );
    }
  }
}
