// What has happened in an event, with who did it and why.

import { EventPage } from "../event/frame.js";
import { switcher, when } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

export default function (page) {
  const asked = () => ({ desk: Boolean(view.chosen("desk")), before: view.chosen("before") });
  const view = new EventPage(page, { tab: "/log", fetch: (_, read) => read("GetEventLog", asked()), body });

  function body(_, { entries, next_before }) {
    const { desk, before } = asked();
    const turnTo = (words, before) => html`<button @click=${() => view.choose({ desk: desk ? 1 : "", before })}>${words}</button>`;
    const line = ({ at_ms, text, by, reason }) => html`<li>
      <small class="muted">${when(at_ms)}</small>
      <div>
        ${text} ${by ? html`<small class="muted">By <bdi>${by.name}</bdi></small>` : nothing}
        ${reason ? html`<q><bdi>${reason}</bdi></q>` : nothing}
      </div>
    </li>`;
    return html`${switcher("Show", [[false, "Everything"], [true, "What directors did"]], desk, (desk) => view.choose({ desk: desk ? 1 : "" }))}
      <ol class="card journal">${entries.map(line)}</ol>
      <div class="row">${before ? turnTo("Newest", "") : nothing} ${next_before ? turnTo("Older", next_before) : nothing}</div>`;
  }
}
