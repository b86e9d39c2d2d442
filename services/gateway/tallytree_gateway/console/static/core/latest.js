/**
 * For work of which only the newest counts. Each call of the result aborts the signal that the
 * call before it gave, and `signal` aborts them all.
 * @param {AbortSignal} signal
 */
export function latestOnly(signal) {
  let latest = new AbortController();
  return () => {
    latest.abort();
    latest = new AbortController();
    return AbortSignal.any([signal, latest.signal]);
  };
}
