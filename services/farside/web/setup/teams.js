// The part of an event's form about teams.

import { field } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { fieldsOf } from "./draft.js";

export function teamFields(settings, changed) {
  const { teams } = settings;
  const chosen = { on: Boolean(teams) };
  const toggle = fieldsOf(chosen, () => {
    settings.teams = chosen.on ? { best: 0, names: [], may_meet: false } : null;
    changed();
  }).check("on", "Players play for teams", { help: "Each names a team on entering, or the roster's column does." });
  // One template in both cases, so that the checkbox keeps the focus.
  return html`${toggle}${teams ? planFields(teams, changed) : nothing}`;
}

function planFields(teams, changed) {
  const { number, check } = fieldsOf(teams, changed);
  function list({ target }) {
    teams.names = target.value.split("\n").filter((name) => name.trim());
    changed();
  }
  return html`${number("best", "Players who count", { most: 100, placeholder: "3", help: "A team has the points of this many: its best." })}
    ${field(
      "The only teams",
      html`<textarea rows="3" .value=${teams.names.join("\n")} @change=${list}></textarea>`,
      "One on each line. With none, players may name any.",
    )}
    ${check("may_meet", "Team-mates may meet", { help: "Otherwise they are kept apart where the pairing allows." })}`;
}
