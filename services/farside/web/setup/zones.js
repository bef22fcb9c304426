// The time zones that a form offers.

/** As `[value, words]`. The chosen one is listed even if this browser doesn't know it. */
export const zonesWith = (chosen) =>
  [...new Set([chosen, "UTC", ...Intl.supportedValuesOf("timeZone")])]
    .sort()
    .map((zone) => [zone, zone.replaceAll("_", " ")]);
