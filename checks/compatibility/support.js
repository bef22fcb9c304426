// What the oldest browsers that we support have, by MDN's data. A feature is named by its path in that data.

import { createRequire } from "node:module";

export const data = createRequire(import.meta.url)("@mdn/browser-compat-data");

const OLDEST = { safari_ios: "16.0", firefox: "115" };

export function entry(feature) {
  const step = (node, name) => (node && Object.hasOwn(node, name) ? node[name] : undefined);
  return feature.split(".").reduce(step, data);
}

export const isKnown = (feature) => Boolean(entry(feature)?.__compat);

// "≤15.4" is 15.4. False and "preview" are never reached.
function reached(version, oldest) {
  const [major, minor = 0] = String(version).replace("≤", "").split(".").map(Number);
  const [oldestMajor, oldestMinor = 0] = oldest.split(".").map(Number);
  return major < oldestMajor || (major === oldestMajor && minor <= oldestMinor);
}

/** The browsers that lack a feature. `prefixes` are those that it is also written with, such as "-webkit-". */
export function lacking(feature, prefixes = []) {
  const support = entry(feature)?.__compat?.support;
  const has = (oldest) => (way) =>
    reached(way.version_added, oldest) &&
    !reached(way.version_removed, oldest) &&
    !way.flags &&
    !way.alternative_name &&
    (!way.prefix || prefixes.includes(way.prefix));
  return Object.entries(support ? OLDEST : {})
    .filter(([browser, oldest]) => ![support[browser]].flat().some(has(oldest)))
    .map(([browser, oldest]) => `${data.browsers[browser].name} ${oldest}`);
}
