/** A signal that aborts when any of `signals` does. AbortSignal.any needs iOS 17.4 or Firefox 124. */
export function anySignal(signals) {
  const joined = new AbortController();
  for (const signal of signals) {
    if (signal.aborted) joined.abort(signal.reason);
    signal.addEventListener("abort", () => joined.abort(signal.reason), { signal: joined.signal });
  }
  return joined.signal;
}
