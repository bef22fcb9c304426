// What players have reported, and the tables that they disagree about.

import { isTheResult, versions, whoSays } from "../event/report.js";
import { isOpen } from "../event/tables.js";
import { nameOf } from "../event/words.js";
import { html, nothing } from "../vendor/lit-html.js";
import { resultForm } from "./results.js";

function version(desk, shown, said) {
  const { round, round_name, table, seats, stamp } = shown;
  const stands = !isOpen(shown) && isTheResult(shown, said);
  const scores = said.scores.length || stands ? said.scores : seats.map(() => 0);
  const request = { round, table, ranks: said.ranks, scores };
  // To change a result that counts can change much else, so the director is shown what.
  const correct = () =>
    desk.order({
      heading: `${round_name}, table ${table}`,
      about: said.text,
      button: "Save the result",
      call: "SetResult",
      seen: stamp,
      preview: "at once",
      request: () => request,
    });
  return html`<div class="row version">
    ${whoSays(shown, said)}
    ${isOpen(shown) || stands ? desk.button(stands ? "Keep this" : "Use this", "SetResult", { ...request, seen: stamp }, "slim") : html`<button class="slim" @click=${correct}>Use this</button>`}
  </div>`;
}

/** For a table's own card. A dispute is shown at the top of the desk instead. */
export function waitingReports(desk, shown) {
  const isAtTheTop = desk.event.disputes.some(({ round, table }) => round === shown.round && table === shown.table);
  return (isOpen(shown) || shown.contested) && !isAtTheTop
    ? versions(shown).map((said) => version(desk, shown, said))
    : nothing;
}

function keepButton(desk, { round, table, seats, status, stamp: seen }) {
  if (status === "void") return desk.button("Leave it void", "VoidResult", { round, table, seen }, "slim");
  return desk.button(
    "Keep the result",
    "SetResult",
    { round, table, ranks: seats.map(({ rank }) => rank), seen },
    "slim",
  );
}

export function disputesCard(desk) {
  const dispute = (shown) => {
    const said = versions(shown);
    const silent = shown.seats.filter(({ entrant }) => !shown.reports.some((each) => each.entrant === entrant.entrant));
    return html`<article class="stack dispute">
      <h3>${shown.round_name}, table ${shown.table}</h3>
      ${shown.contested ? html`<p class="muted small">${shown.note} That stands until you change it.</p>` : nothing}
      ${said.map((each) => version(desk, shown, each))}
      ${silent.length ? html`<p class="muted small">No report from ${new Intl.ListFormat("en").format(silent.map(({ entrant }) => nameOf(entrant)))}.</p>` : nothing}
      <div class="row">
        ${shown.contested && !said.some((each) => isTheResult(shown, each)) ? keepButton(desk, shown) : nothing}
        <button class="slim" @click=${() => resultForm(desk, shown)}>Enter another result</button>
      </div>
    </article>`;
  };
  const { disputes } = desk.event;
  if (!disputes.length) return nothing;
  return html`<section class="card stack disputes" aria-live="polite"><h2>Disputed results</h2>${disputes.map(dispute)}</section>`;
}
