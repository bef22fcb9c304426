// Each seat's chances through a match, with a button for each key moment.

import { seatMark } from "../board/seats.js";
import { html, nothing, svg } from "../vendor/lit-html.js";

const [SIDE_PX, TOP_PX, FOOT_PX] = [10, 20, 6];
const BUTTON_PX = 40;
// In a graph that is lower than this, the lines may run behind the key moments' numbers.
const ROOMY_PX = 70;

/** Moves marks apart until each has a finger's room. They keep their order, and stay inside `width`. */
function spread(places, width) {
  const gap = Math.min(BUTTON_PX, width / places.length);
  const runs = [];
  for (const place of places) {
    let run = { count: 1, sum: place };
    const start = ({ count, sum }) => Math.max(0, Math.min(width - count * gap, sum / count - (count * gap) / 2));
    while (runs.length && runs.at(-1).start + runs.at(-1).count * gap > start(run)) {
      const { count, sum } = runs.pop();
      run = { count: count + run.count, sum: sum + run.sum };
    }
    runs.push({ ...run, start: start(run) });
  }
  return runs.flatMap(({ start, count }) => Array.from({ length: count }, (_, at) => start + (at + 0.5) * gap));
}

export class Graph {
  /** Put this in the page, and draw `markup` into it. */
  element = Object.assign(document.createElement("div"), { className: "chances" });
  #size = { width: 0, height: 0 };
  #lines = { key: [] };

  constructor(redraw, signal) {
    const observer = new ResizeObserver(([{ contentRect }]) => {
      this.#size = contentRect;
      redraw();
    });
    observer.observe(this.element);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  /** `viewed` are the seats whose views are on show. `describe(moment)` gives a button's words. */
  markup(analysis, { step, steps, viewed, seek, describe }) {
    const { width, height } = this.#size;
    if (!width || !analysis.steps) return nothing;
    const across = (width - 2 * SIDE_PX) / Math.max(1, steps - 1, analysis.steps - 1);
    const x = (at) => SIDE_PX + (at - 1) * across;
    const top = height < ROOMY_PX ? TOP_PX / 2 : TOP_PX;
    const y = (chance) => height - FOOT_PX - chance * (height - top - FOOT_PX);

    // Only the cursor changes from one step to the next.
    const key = [analysis, steps, width, height];
    if (key.some((each, at) => each !== this.#lines.key[at])) {
      const line = (chances) => chances.map((each, at) => `${x(at + 1).toFixed(1)},${y(each).toFixed(1)}`).join(" ");
      this.#lines = { key, seats: analysis.seats.map(({ truth, judged }) => [line(truth), line(judged)]) };
    }
    const lines = this.#lines.seats.map(([truth, judged], seat) => {
      const isFaint = viewed.length > 0 && !viewed.includes(seat);
      return svg`<g class="seat-${seat % 8} ${isFaint ? "faint" : ""}">
        ${analysis.doubt ? svg`<polyline class="doubt" points=${truth} stroke-width=${(y(0) - y(0.3)).toFixed(1)} />` : nothing}
        ${isFaint ? nothing : svg`<polyline class="judged" points=${judged} />`}
        <polyline class="truth" points=${truth} />
      </g>`;
    });

    const moments = analysis.key_moments;
    const places = spread(
      moments.map((each) => x(each.step)),
      width,
    );
    const leader = ({ step: at, seat }, number) =>
      svg`<path class="leader" d="M${places[number]} 10L${x(at)} ${TOP_PX + 3}V${y(analysis.seats[seat].truth[at - 1])}" />`;
    const button = (moment, number) => html`<button class="key-moment" .style=${`left: ${places[number]}px`}
      aria-label=${describe(moment)} title=${describe(moment)} aria-current=${moment.step === step}
      @click=${() => seek(moment.step)}><span>${number + 1}</span></button>`;
    const drag = (event) => {
      if (!event.buttons) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      const from = event.clientX - event.currentTarget.getBoundingClientRect().left;
      seek(Math.round((from - SIDE_PX) / across) + 1);
    };
    return html`<svg width=${width} height=${height} role="img" @pointerdown=${drag} @pointermove=${drag}
        aria-label="A graph of each seat's chance to win, in truth and as that seat could judge it">
        <path class="level" d=${[0, 0.5, 1].map((each) => `M0 ${y(each)}H${width}`).join("")} />
        ${moments.map(leader)} ${lines}
        ${analysis.poor_moves.map((each) => svg`<circle class="poor" cx=${x(each.step)} cy=${height - 3} r="2" />`)}
        <path class="cursor" d="M${x(step)} ${top}V${height}" />
        ${step > analysis.steps ? nothing : analysis.seats.map(({ truth }, seat) => seatMark(seat, x(step), y(truth[step - 1]), 5))}
      </svg>
      ${moments.map(button)}`;
  }
}
