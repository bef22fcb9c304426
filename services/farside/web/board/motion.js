// Brief motion between two frames. A piece is known by its key, so it glides even if it is drawn elsewhere.

import { Directive, directive } from "../vendor/directive.js";
import { noChange } from "../vendor/lit-html.js";

export const GLIDE = { duration: 420, easing: "cubic-bezier(0.3, 0, 0.2, 1)" };
const TURN = { duration: 360, easing: "ease-out" };
// With no width at all, a shape has no place that could be measured.
const EDGE_ON = 0.01;
const FADE = [{ opacity: [0, 1] }, TURN];
/** A picture of more elements takes too long to paint for each frame of a turn. A fade needs no painting. */
const TURNING_ELEMENTS_MAX = 750;

const details = new WeakMap();
/** The animations that were last started on each piece. */
const running = new WeakMap();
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

const piecesIn = (root) => [...root.querySelectorAll("[data-piece]")];

function survey(pieces) {
  const [found, matrices] = [new Map(), new Map()];
  for (const element of pieces) {
    const place = placeOf(element);
    const picture = element.ownerSVGElement;
    if (place && !matrices.has(picture)) matrices.set(picture, picture?.getScreenCTM());
    const matrix = matrices.get(picture);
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

/** How far back a piece starts, in its parent's units, or null if it has hardly moved. */
function offset({ element, picture, x, y }, from) {
  const [dx, dy] = [from.x - x, from.y - y];
  if (Math.hypot(dx, dy) < 2) return null;
  if (!picture) return [dx, dy];
  const { a, b, c, d } = element.parentNode.getScreenCTM().inverse();
  return [a * dx + c * dy, b * dx + d * dy];
}

function ownTransform(element) {
  const { transform } = getComputedStyle(element);
  if (transform !== "none") return transform;
  // Not every browser counts the attribute as a style.
  return Array.from(
    element.transform.baseVal,
    ({ matrix: { a, b, c, d, e, f } }) => `matrix(${[a, b, c, d, e, f]})`,
  ).join(" ");
}

/**
 * The keyframes and timing of each animation of a piece that glides, turns or does both. In an SVG it is one animation
 * of `transform`, since with `translate`, `scale` or a second one, Chromium can't leave it to the compositor.
 */
function movements({ element, picture }, back, turns) {
  if (!back && !turns) return [];
  if (!(element instanceof SVGElement)) {
    const glide = back && [{ translate: [`${back[0]}px ${back[1]}px`, "0 0"] }, GLIDE];
    return [glide, turns && [{ scale: ["0 1", "1 1"] }, TURN]].filter(Boolean);
  }
  if (!back && picture?.getElementsByTagName("*").length > TURNING_ELEMENTS_MAX) return [FADE];
  const own = ownTransform(element);
  // A shape would turn about the picture's corner.
  const box = turns && picture && element.getBBox();
  const middle = box ? box.x + box.width / 2 : 0;
  const pose = ([dx, dy], width) =>
    `translate(${dx}px, ${dy}px) ${own} translateX(${middle * (1 - width)}px) scaleX(${width})`;
  return [[{ transform: [pose(back ?? [0, 0], turns ? EDGE_ON : 1), pose([0, 0], 1)] }, back ? GLIDE : TURN]];
}

/** The box in which a piece will be once it and its map have stopped. */
export function restingBox(element) {
  const animations = [running.get(element), element.closest(".map-content")?.getAnimations()].flat();
  const moving = animations.filter((each) => each?.playState === "running");
  const times = moving.map(({ currentTime }) => currentTime);
  for (const animation of moving) animation.currentTime = GLIDE.duration;
  const box = element.getBoundingClientRect();
  for (const [index, animation] of moving.entries()) animation.currentTime = times[index];
  return box;
}

/** Puts every gliding piece in its place. What a style sheet animates, such as a timer's bar, goes on. */
export function endMotion(root) {
  for (const animation of root.getAnimations({ subtree: true })) if (!animation.animationName) animation.finish();
}

/** Notes where the pieces are. Gives `glide(part)`, which moves a redrawn part's pieces from there, each only once. */
export function noteMotion(root) {
  const [before, moved] = [survey(piecesIn(root)), new Set()];
  return (part) => {
    const pieces = piecesIn(part).filter((each) => !moved.has(each));
    for (const element of pieces) {
      moved.add(element);
      for (const animation of running.get(element) ?? []) animation.cancel();
      running.delete(element);
    }
    // All is measured before anything starts, since each start would make the next measurement lay the page out again.
    const plans = [...survey(pieces)].map(([key, now]) => {
      const was = before.get(key);
      const origin = was ?? before.get(now.from);
      const plan = origin ? movements(now, offset(now, placeNow(origin, now)), was && was.face !== now.face) : [FADE];
      return [now.element, plan];
    });
    for (const [element, plan] of plans) {
      running.set(
        element,
        plan.map((each) => element.animate(...each)),
      );
    }
  };
}
