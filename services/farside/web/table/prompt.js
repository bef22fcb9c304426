// The two lines that answer a player's pointing: the help under the board, and the prompt with its buttons.

import { html, nothing } from "../vendor/lit-html.js";
import { iconButton } from "./icons.js";

/** On a phone, an explanation of more characters than these needs three lines, and then the zoom buttons' room too. */
const [HELP_LONG, HELP_LONGER] = [70, 120];

/** `usual` is shown while nothing is pointed at. */
export function helpLine(host, usual, buttons) {
  const { label, about, reason } = host.help ?? {};
  let words = usual;
  if (reason) words = html`<span role="alert">${reason}</span>`;
  // The prompt names a move that awaits confirmation.
  else if (host.pending && about) words = about;
  else if (label || about) words = html`${label ? html`<b>${label}</b> ` : nothing}${about}`;
  const { length } = reason ?? `${(host.pending && about ? "" : label) ?? ""} ${about ?? ""}`;
  const fit = length > HELP_LONGER ? "long longer" : length > HELP_LONG ? "long" : "";
  return html`<div class="table-help ${reason ? "reason" : label || about ? "about" : "goal"} ${fit}">
    <div class="grow"><p data-region="help" aria-live="polite"><span>${words}</span></p></div>${buttons}
  </div>`;
}

export function moveButtons(host, hasHints, isAwaited) {
  const hint = iconButton("hint", "Hint", (event) => host.suggest(event), {
    disabled: Boolean(host.sent) || !isAwaited,
  });
  const back = iconButton("back", host.pending ? "Cancel" : "Back", (event) => host.back(event), {
    disabled: !host.canGoBack,
  });
  // Hint comes last, so that a second tap on it can never fall on Confirm.
  return hasHints && !host.pending ? [host.canGoBack ? back : nothing, hint] : [nothing, back];
}

export function promptLine(host, { banner, asked, away, buttons }) {
  const held = away && host.sent;
  const sending = host.confirmed && host.sent;
  let words = asked;
  if (held) words = html`<b>${held.label}:</b> it will be sent when you are back.`;
  else if (sending) words = html`<b>${sending.label}:</b> sending…`;
  else if (host.pending) words = html`<b>${host.pending.label}?</b>`;
  return html`<div class="table-asked ${host.pending || held || sending ? "confirming" : ""} ${host.pending?.long ? "long" : ""}">${banner} ${words}</div>
    ${host.pending ? html`<button class="primary" data-confirm @click=${(event) => host.confirm(event)}>Confirm</button>` : nothing}
    ${buttons}`;
}
