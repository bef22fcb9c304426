// A series' calendar as the choices of a form, and back.

/** In the order of `Date.getUTCDay`, from Monday. */
export const DAYS = {
  MO: "Monday",
  TU: "Tuesday",
  WE: "Wednesday",
  TH: "Thursday",
  FR: "Friday",
  SA: "Saturday",
  SU: "Sunday",
};

const weekdayOf = (day) => Object.keys(DAYS)[(new Date(day).getUTCDay() + 6) % 7];
const today = () => new Date(Date.now() - new Date().getTimezoneOffset() * 60_000).toISOString().slice(0, 10);

/** With no series, the choices for a new one. `repeats` is "kept" for a rule that they can't say. */
export function choicesOf({ first = "", zone = "", rule = "FREQ=WEEKLY" } = {}) {
  const [day, time] = first ? first.split("T") : [today(), "19:30"];
  const {
    FREQ = "",
    INTERVAL = "1",
    BYDAY = "",
    COUNT = "",
    UNTIL = "",
    ...others
  } = Object.fromEntries(rule ? rule.split(";").map((part) => part.split("=")) : []);
  const nth = FREQ === "MONTHLY" && BYDAY.match(/^(-1|[1-4])(\w\w)$/);
  const days = FREQ === "WEEKLY" && BYDAY ? BYDAY.split(",") : [weekdayOf(day)];
  const plainDays = !BYDAY || nth || (FREQ === "WEEKLY" && days.every((each) => each in DAYS));
  const isPlain = plainDays && FREQ !== "YEARLY" && UNTIL.length <= 8 && !Object.keys(others).length;
  return {
    repeats: isPlain ? FREQ : "kept",
    kept: isPlain ? "" : rule,
    every: Number(INTERVAL),
    days,
    week: nth ? nth[1] : FREQ === "MONTHLY" ? "" : "1",
    weekday: nth ? nth[2] : weekdayOf(day),
    day,
    time,
    zone: zone || Intl.DateTimeFormat().resolvedOptions().timeZone,
    ends: COUNT ? "count" : UNTIL ? "until" : "",
    count: Number(COUNT) || 10,
    until: UNTIL.replace(/^(\d{4})(\d\d)(\d\d).*/, "$1-$2-$3"),
  };
}

/** What is still to be chosen, as a sentence, if anything is. */
export function whatIsMissing({ repeats, days, day, time, ends, until, count }) {
  if (!repeats) return "";
  if (repeats === "WEEKLY" && !days.length) return "Choose at least one day of the week.";
  if (!day || !time) return "Choose the first day and the time.";
  if (ends === "count" && !count) return "Say how many dates there are.";
  return ends === "until" && !until ? "Choose the last day." : "";
}

/** The `first`, `zone` and `rule` of the API. */
export function calendarOf({ repeats, kept, every, days, week, weekday, day, time, zone, ends, count, until }) {
  if (!repeats) return { first: "", zone, rule: "" };
  const parts = [
    `FREQ=${repeats}`,
    every > 1 && `INTERVAL=${every}`,
    repeats === "WEEKLY" && `BYDAY=${Object.keys(DAYS).filter((each) => days.includes(each))}`,
    repeats === "MONTHLY" && week && `BYDAY=${week}${weekday}`,
    ends === "count" && `COUNT=${count}`,
    ends === "until" && `UNTIL=${until.replaceAll("-", "")}`,
  ];
  return { first: `${day}T${time}`, zone, rule: repeats === "kept" ? kept : parts.filter(Boolean).join(";") };
}
