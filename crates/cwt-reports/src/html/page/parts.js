// A page may hold several runs, each with its own clock and its own numbers for threads.

/**
 * Gives runs that overlap different threads, and leaves out the time in which none was going.
 * @param {{startedMs: number, attempts: Timing[]}[]} parts
 */
export function placeOnOneTimeline(parts) {
  /** @type {number[]} When each thread is free again. */
  const freeAt = [];
  let lastEndMs = 0;
  let skippedMs = 0;
  for (const { startedMs, attempts } of parts.sort((a, b) => a.startedMs - b.startedMs)) {
    const offsetMs = Math.min(startedMs - skippedMs, lastEndMs);
    skippedMs = startedMs - offsetMs;
    const endMs = offsetMs + attempts.reduce((end, { startMs, durationMs }) => Math.max(end, startMs + durationMs), 0);
    let thread = 0;
    for (const [, own] of [...Map.groupBy(attempts, ({ worker }) => worker)].sort(([a], [b]) => a - b)) {
      while (freeAt[thread] > offsetMs) thread += 1;
      freeAt[thread] = endMs;
      for (const attempt of own) Object.assign(attempt, { worker: thread, startMs: attempt.startMs + offsetMs });
      thread += 1;
    }
    lastEndMs = Math.max(lastEndMs, endMs);
  }
}
