// Marks what a coach points at, and the one target that is to be chosen next.

import { pieceIn } from "../board/motion.js";
import { matching } from "../board/offers.js";
import { targets } from "../board/targets.js";

const allIn = (root, selector) => [...root.querySelectorAll(selector)];

/** A piece by its key, or else targets by their label, or else a region by its name. */
export function named(root, name) {
  const piece = pieceIn(root, name);
  if (piece) return [piece];
  const labelled = allIn(root, "[data-target], [data-explains]").filter((each) => targets.get(each)?.label === name);
  return labelled.length ? labelled : allIn(root, `[data-region="${CSS.escape(name)}"]`);
}

/** The move's own targets, or else the next of the `taps` that lead to it, or else the way back. */
function nextTowards(root, move, taps, trail) {
  const moves = allIn(root, '[data-target="play"]').filter((each) => matching([targets.get(each).value], move).length);
  if (moves.length) return moves;
  const back = allIn(root, '.table-prompt [data-icon="back"]:enabled');
  const left = [...taps];
  for (const label of trail) {
    if (!left.includes(label)) return back;
    left.splice(left.indexOf(label), 1);
  }
  const choices = allIn(root, '[data-target="step"], [data-target="look"]:not([aria-pressed="true"])');
  const withLabel = (label) => choices.filter((each) => targets.get(each).label === label);
  return left.map(withLabel).find((found) => found.length) ?? back;
}

/** For a table's `dress`. `pointAt` has moves, labels, pieces' keys or regions' names. `taps` are the labels that lead to a move. */
export const pointer = (pointAt, taps) => (root, trail) => point(root, { pointAt, taps }, trail);

/** `trail` is the labels that have been chosen towards a move. Gives the elements that are newly marked. */
function point(root, { pointAt, taps = [] }, trail) {
  const marks = new Map();
  for (const each of [pointAt ?? []].flat()) {
    if (typeof each === "string") for (const element of named(root, each)) marks.set(element, "");
    else for (const element of nextTowards(root, each, taps, trail)) marks.set(element, "next");
  }
  const marked = allIn(root, "[data-pointed]");
  for (const element of marked) if (!marks.has(element)) delete element.dataset.pointed;
  for (const [element, mark] of marks) element.dataset.pointed = mark;
  return [...marks.keys()].filter((element) => !marked.includes(element));
}
