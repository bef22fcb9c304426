// Fetches the editors that games bring for their own options. docs/boards.md says what an editor is.

import { fileOf } from "../shell/games.js";

const loading = new Map();
const loaded = new Map();

function addStyles(href) {
  if (!href || document.querySelector(`link[href="${href}"]`)) return null;
  return new Promise((settled) => {
    const link = Object.assign(document.createElement("link"), {
      rel: "stylesheet",
      href,
      onload: settled,
      onerror: settled,
    });
    document.head.append(link);
  });
}

async function load(game, name, address) {
  try {
    const [editor] = await Promise.all([
      import(address),
      addStyles(fileOf(game, name.replace(/[^/]*$/, "editors.css"))),
    ]);
    loaded.set(address, editor);
  } catch (error) {
    console.error(error);
    loaded.set(address, null);
  }
}

/** An option's editor. Null if it has none that works, and undefined until it is here, when `arrived` is called. */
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
