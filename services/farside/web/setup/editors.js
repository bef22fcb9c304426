// Fetches the editors that games bring for their own options. docs/boards.md says what an editor is.

import { fileOf } from "../shell/games.js";
import { addStyles } from "../shell/widgets.js";

const loading = new Map();
const loaded = new Map();

async function load(game, name, address) {
  try {
    const [editor, { grid }] = await Promise.all([
      import(address),
      import("./grid.js"),
      addStyles(fileOf(game, name.replace(/[^/]*$/, "editors.css"))),
    ]);
    loaded.set(address, { ...editor, grid });
  } catch (error) {
    console.error(error);
    loaded.set(address, null);
  }
}

/** An option's editor, with the `grid` that it may draw on. Null if it has none that works, and undefined until it is here, when `arrived` is called. */
export function editorOf(game, option, arrived) {
  const address = option.editor && fileOf(game, option.editor);
  if (!address) return null;
  if (loaded.has(address)) return loaded.get(address);
  if (!loading.has(address)) loading.set(address, load(game, option.editor, address));
  loading.get(address).then(arrived);
  return undefined;
}

/** Null if a game's code fails, so that the form's own controls and words stand in. */
export function drawnBy(draw, given) {
  try {
    return draw?.(given) ?? null;
  } catch (error) {
    console.error(error);
    return null;
  }
}
