// What a seat is asked, and its buttons. Each keeps its place while it is off, so a hurried tap can't land on another.

import { choices, counted, explain, html, matching, nothing, offered, play, typing } from "/v1/board.js";

/**
 * The move with the typed line, or else with a stock line that changes as tanks are spent, or null.
 * With it comes the `why` for when it is null.
 */
export function narrated({ view, offers, typed }, part) {
  const stock = choices(offers, part, "words");
  const spent = view.tanks.reduce((sum, tanks) => sum - tanks, 99 + view.pod);
  const words = typed.words?.trim() || stock[spent % stock.length];
  const why = matching(offers, part).length ? "Type your obstacle first." : { ...part, words: words ?? "…" };
  return [words ? offered(offers, { ...part, words }) : null, why];
}

function runnersPrompt(view) {
  const safe = view.place === "inside" && !view.obstacles.length;
  if (!view.tanks[view.current]) return safe ? "No tanks left. Hope for the launch." : "You have no tanks left.";
  if (view.obstacles.length) return `Overcome ${counted(view.obstacles.length, "obstacle")} or die.`;
  if (safe) return "Launch now, or wait and save a tank.";
  return view.place === "corridor" ? "Run for the pod! It could launch soon." : "Get in before it launches!";
}

export function prompt({ view, you: seat }) {
  if (view.phase === "over" || seat === null) return nothing;
  if (view.phase === "wrecked") return "The next ship is coming.";
  const mine = seat === view.current;
  if (view.phase === "picking") return mine ? "You escaped! Pick who goes next." : "They pick who goes next.";
  if (view.phase === "turn" && mine) return runnersPrompt(view);
  const fate = { dead: "You are dead. ", escaped: "You are safe. " }[view.fates[seat]] ?? "";
  if (view.phase === "between") return mine ? "You are next. Get ready to run!" : `${fate}The next turn is coming.`;
  if (!view.tanks[seat]) return `${fate}No tanks are left.`;
  return fate ? `${fate}You may still throw.` : "Throw an obstacle, or save your tanks.";
}

export function hand({ view, seat, typed }) {
  const mustType = view.options.typed_obstacles && seat !== view.current;
  const about = `Your ${counted(view.tanks[seat], "tank")}. Each action costs one, and picking up the next takes a moment.`;
  const tank = (each) => html`<i class=${each < view.tanks[seat] ? "full" : ""}></i>`;
  return html`<span class="tanks own ${view.rearming.includes(seat) ? "rearming" : ""}" role="img" aria-label=${about}
      .style=${`--rearm: ${view.options.rearm_ms}ms`} ${explain(about)}>${[0, 1, 2, 3].map(tank)}</span>
    <input maxlength="140" aria-label="Narration" autocomplete="off" enterkeyhint="done" ${typing(typed, "words")}
      placeholder=${mustType ? "Type your obstacle" : "Your words, or a stock line"} />`;
}

export function controls(table) {
  const { view, seat } = table;
  const button = (kind, label, [words, note], about, { urged = false, confirm = false } = {}) => {
    const [move, why] = narrated(table, { kind });
    return html`<button class=${move && urged ? "primary" : ""} ${play(move, label, { about, why, confirm })}>${words}<small>${note}</small></button>`;
  };
  if (seat !== view.current || view.fates[seat] !== "aboard") {
    const about = "The runner must spend a tank to overcome it, or die.";
    return button("throw_obstacle", "Throw an obstacle", ["Throw an obstacle", "costs one tank"], about);
  }
  const fatal = view.place !== "inside" || view.obstacles.length > 0;
  const urged = { urged: true };
  return [
    button("move_to_pod", "Move to the pod", ["Move", "to the pod"], "The first of two steps to safety.", urged),
    button("get_in", "Get in", ["Get in", "the pod"], "Only whoever is inside can escape.", urged),
    button("overcome", "Overcome an obstacle", ["Overcome", "an obstacle"], "It clears the oldest one.", urged),
    fatal
      ? button(
          "launch_early",
          "Launch now, and die",
          ["Launch", "fatal now"],
          "You must be inside, with no obstacle.",
          { confirm: true },
        )
      : button("launch_early", "Launch now", ["Launch", "and escape"], "You escape before anyone can stop you.", urged),
  ];
}
