// Two records of one person become one: an admin's merge, or a player's claim of their guest.

import { call } from "../shell/api.js";
import { STAY_OPEN } from "../shell/dialog.js";
import { field, refusal } from "../shell/widgets.js";
import { html } from "../vendor/lit-html.js";

const record = ({ player_id, name, username }) =>
  html`<a href="/players/${player_id}" target="_blank"><bdi>${name}</bdi></a>
    <small class="muted">${username || "a guest"} · <code>${player_id}</code></small>`;

/** Shows what a merge would do. `send` does it. */
function confirm(dialog, { player, into, changes, obstacles }, { heading, button, fields = "", send }) {
  const both = html`<dl class="facts"><dt>Goes</dt><dd>${record(player)}</dd><dt>Stays</dt><dd>${record(into)}</dd></dl>`;
  if (obstacles.length) return dialog.show(heading, [both, obstacles.map(refusal)]);
  const told = html`${both}
    <ul>${changes.map((change) => html`<li>${change}</li>`)}</ul>
    <p><strong>It can't be undone.</strong></p>`;
  dialog.ask({ heading, button, danger: true, fields: [told, fields], send });
}

/** `merged(profile)` gets the record that stays. */
export function askToMerge(dialog, { player_id, name }, merged) {
  const heading = `Merge ${name}`;
  const help = "Its username or id. It keeps its name, password and devices.";
  const reason = field("Reason", html`<input name="reason" maxlength="500" autocomplete="off" />`);
  dialog.ask({
    heading,
    about: "For one person with two records. This one goes, and the other gets its history.",
    fields: field(
      "The record that stays",
      html`<input name="into" required autocapitalize="none" autocomplete="off" />`,
      help,
    ),
    button: "Preview",
    async send(values) {
      const into = values.into.trim().split("/").at(-1);
      const preview = await call("PreviewMerge", { player_id, into });
      const send = async (more) =>
        void (await merged((await call("MergePlayers", { player_id, into: preview.into.player_id, ...more })).into));
      confirm(dialog, preview, { heading, button: "Merge", fields: reason, send });
      return STAY_OPEN;
    },
  });
}

/** `proof` is the guest's `code` or `token`. */
export async function askToClaim(dialog, proof, claimed) {
  const preview = await call("ClaimGuest", { ...proof, preview: true });
  const send = async () => void (await call("ClaimGuest", proof).then(claimed));
  confirm(dialog, preview, { heading: `Are you ${preview.player.name}?`, button: "Add to my account", send });
}
