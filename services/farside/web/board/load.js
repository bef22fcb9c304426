// Fetches a game's board and rules text.

import { fileOf } from "../shell/games.js";

function addStyles(game) {
  const href = fileOf(game, "board.css");
  const old = document.getElementById(`styles-${game.id}`);
  if (!href || old?.getAttribute("href") === href) return null;
  return new Promise((resolve) => {
    const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href, id: `styles-${game.id}` });
    link.onload = link.onerror = () => resolve(old?.remove());
    document.head.append(link);
  });
}

export const loadGeneric = () => import("./generic.js");

/** The board's module. One that won't load leaves the game playable on the generic board, and says why. */
export async function loadBoard(game) {
  const address = fileOf(game, "board.js");
  if (!address) return loadGeneric();
  try {
    return (await Promise.all([import(address), addStyles(game)]))[0];
  } catch (error) {
    console.error(error);
    return { ...(await loadGeneric()), fault: error };
  }
}

export async function loadRules(game) {
  const address = fileOf(game, "rules.md");
  const answer = address && (await fetch(address).catch(() => null));
  return answer?.ok ? answer.text() : game.summary;
}
