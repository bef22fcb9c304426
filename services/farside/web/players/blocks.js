// What any player may do about another: report, mute and block. Each gives a choice for a dialog's menu.

import { call } from "../shell/api.js";
import { field } from "../shell/widgets.js";
import { html } from "../vendor/lit-html.js";

const UNDO = "You can undo it on your account page.";
const MUTE = "You won't see their lines in any chat. They aren't told.";
const BLOCK =
  "Neither of you will see the other's chat messages, or find the other in the lobby. No invitation, challenge, rematch or queue will seat you together, but an event can.";

/** `about` may name a room, and a line in it. */
export function reportChoice(dialog, { player_id, name }, about = {}) {
  const inRoom = about.match_id || about.event_id;
  const question = {
    heading: `Report ${name}`,
    about: `The admins get your name and what you write here${inRoom ? ", with a copy of this player's lines and of those just before" : ""}.`,
    fields: field(
      about.line_id ? "Anything to add" : "What happened",
      html`<input name="reason" maxlength="500" autocomplete="off" ?required=${!about.line_id} />`,
    ),
    button: "Send the report",
    async send({ reason }) {
      await call("CreateReport", { ...about, player_id, reason });
      return html`<p role="status">The admins have your report. Until they act, you can mute or block this player.</p>`;
    },
  };
  return [about.line_id ? "Report this line" : "Report", () => dialog.ask(question)];
}

/** `blocks` are the reader's own, if they are known. `changed` gets the new ones. */
export function blockChoices(dialog, { player_id, name }, blocks = null, changed = () => {}) {
  const choice = (method, [does, undoes], list, about) => {
    const lift = Boolean(list?.some((each) => each.player_id === player_id));
    const button = lift ? undoes : does;
    const send = async () => void changed(await call(method, { player_id, lift }));
    return [
      button,
      () => dialog.ask({ heading: `${button} ${name}`, about: lift ? "" : `${about} ${UNDO}`, button, send }),
    ];
  };
  return [
    choice("MutePlayer", ["Mute", "Unmute"], blocks?.muted, MUTE),
    choice("BlockPlayer", ["Block", "Unblock"], blocks?.blocked, BLOCK),
  ];
}
