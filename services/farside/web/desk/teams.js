// The director's orders about teams.

import { teamField } from "../event/teams.js";
import { nameOf } from "../event/words.js";
import { field } from "../shell/widgets.js";
import { html } from "../vendor/lit-html.js";

export const setTeam = (desk, each) =>
  desk.order({
    heading: `${nameOf(each)}'s team`,
    about: "Their results go with them, and they can't change it themselves afterwards.",
    button: "Save",
    call: "SetTeam",
    seen: each.stamp,
    fields: teamField(desk.view, each.team),
    request: ({ team }) => ({ entrant: each.entrant, team }),
  });

/** `team` is its name. */
export function manageTeam(desk, team) {
  const order = (button, question) => [button, () => desk.order({ button, call: "RenameTeam", ...question })];
  desk.dialog.menu(team, [
    order("Rename or merge", {
      heading: `Rename ${team}`,
      about: "The old name is then shown nowhere. Give another team's name to merge the two.",
      fields: field("New name", html`<input name="name" required maxlength="80" value=${team} />`),
      request: ({ name }) => ({ team, name }),
    }),
    order("Remove", {
      heading: `Remove ${team}`,
      about: "Its players stay in the event with no team, and no entrant can use its name again.",
      request: () => ({ team, remove: true }),
      danger: true,
    }),
  ]);
}
