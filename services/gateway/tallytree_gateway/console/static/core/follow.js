import { hasCode, stream } from "./api.js";

const LONGEST_WAIT_MS = 8000;

/**
 * A run's events after `sequence`, until it ends or waits for input. A dropped stream is taken up
 * where it stopped, so no event is missed or repeated.
 * @param {string} runId
 * @param {number} sequence
 * @param {AbortSignal} signal
 * @param {(connected: boolean) => void} [onconnection]
 * @returns {AsyncGenerator<any>}
 */
export async function* followRun(runId, sequence, signal, onconnection = () => {}) {
  let wait = 250;
  for (;;) {
    try {
      const from = { run_id: runId, after_sequence: sequence };
      for await (const event of stream("orchestrator", "WatchRun", from, signal)) {
        if (wait > 250) onconnection(true);
        wait = 250;
        sequence = Number(event.sequence);
        yield event;
      }
      return;
    } catch (error) {
      if (!hasCode(error, "UNAVAILABLE") && !hasCode(error, "RESOURCE_EXHAUSTED")) throw error;
    }
    onconnection(false);
    await new Promise((resolve) => setTimeout(resolve, wait));
    signal.throwIfAborted();
    wait = Math.min(wait * 2, LONGEST_WAIT_MS);
  }
}
