// The director's orders about partners.

import { nameOf } from "../event/words.js";
import { field, select } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

export function leftOver({ left_over: left }) {
  if (!left.length) return nothing;
  return html`<p class="notice" role="status">
    If you start now, <bdi>${new Intl.ListFormat("en").format(left.map(nameOf))}</bdi> will have no partner, and no table. To give them one, choose Manage below.
  </p>`;
}

/** `each` is someone unpaired. */
export async function givePartner(desk, each) {
  const { entrants } = await desk.view.ask("ListEntrants", {});
  const others = entrants.filter(({ status, entrant }) => status === "unpaired" && entrant !== each.entrant);
  const heading = `A partner for ${nameOf(each)}`;
  if (!others.length) return desk.dialog.show(heading, "Nobody else is unpaired. Add a player or a bot first.");
  const choices = others.map((other) => [other.entrant, nameOf(other)]);
  return desk.order({
    heading,
    button: "Make the pair",
    call: "SetPartner",
    seen: each.stamp,
    fields: field("Partner", select("partner", choices)),
    request: ({ partner }) => ({ entrant: each.entrant, partner: Number(partner) }),
  });
}
