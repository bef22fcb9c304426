// The front page: every game.

import { games } from "../shell/games.js";
import { html } from "../vendor/lit-html.js";

export default async function ({ show }) {
  show(html`<h1>Board games with secrets</h1>${(await games()).map((game) => html`<h2>${game.title}</h2><p>${game.summary}</p>`)}`);
}
