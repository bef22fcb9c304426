// Applies a change of FollowEvent's, as docs/api.md describes it. A dialog may hold the old value, so that is left as it is.

export function applied(value, change) {
  if (Array.isArray(change)) return change[0];
  if (change === null || typeof change !== "object") return change;
  const isList = Array.isArray(value);
  const runs = isList && (change.rows ?? [[0, value.length]]);
  const result = isList ? runs.flatMap((run) => (run ? value.slice(run[0], run[0] + run[1]) : [null])) : { ...value };
  for (const [key, each] of Object.entries(change)) {
    if (!(isList && key === "rows")) result[key] = applied(result[key], each);
  }
  return result;
}
