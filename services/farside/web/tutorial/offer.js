// Offers a game's guided match, until this browser has learned the game, played it or said no.

import { fileOf } from "../shell/games.js";
import { keep, kept } from "../shell/storage.js";
import { html, nothing } from "../vendor/lit-html.js";

const known = () => kept("games-known") ?? [];

const hasTutorial = (game) => Boolean(fileOf(game, "tutorial.json"));
const addressOf = (game, invitation) =>
  `/games/${game.id}/learn${invitation ? `?${new URLSearchParams({ invitation })}` : ""}`;

export const isNewTo = (game) => hasTutorial(game) && !known().includes(game.id);
export const noteKnown = (game) => keep("games-known", [...new Set([...known(), game.id])]);

/** It stays for those who want the guided match again. */
export const tutorialLink = (game) =>
  hasTutorial(game) && !isNewTo(game) ? html`<a href=${addressOf(game)}>Guided match</a>` : nothing;

const offer = (words, address, refusal, refuse) => html`<aside class="tutorial-offer" aria-label="Guided match">
  <p>${words}</p>
  <a class="button" href=${address}>Learn by playing</a>
  <button type="button" class="quiet" @click=${refuse}>${refusal}</button>
</aside>`;

/** With an `invitation`, the guided match leads back to it. */
export function tutorialOffer(game, redraw, invitation) {
  if (!game || !isNewTo(game)) return nothing;
  const words = html`<b>New to this game?</b> Learn it in three minutes.`;
  return offer(words, addressOf(game, invitation), "I know it", () => redraw(noteKnown(game)));
}

const optionCount = ({ options_schema: schema }) =>
  Object.keys(schema.$defs[schema.$ref.split("/").at(-1)].properties ?? {}).length;

/** For whoever knows no game yet. The turn-based game with the fewest options is likely to be the simplest. */
export function firstTutorialOffer(games, redraw) {
  const game = games
    .filter(hasTutorial)
    .sort((a, b) => a.real_time - b.real_time || optionCount(a) - optionCount(b))[0];
  if (!game || known().length || kept("no-first-tutorial")) return nothing;
  const words = html`<b>New here?</b> A guided match teaches you ${game.title} in three minutes.`;
  return offer(words, addressOf(game), "No thanks", () => redraw(keep("no-first-tutorial", true)));
}
