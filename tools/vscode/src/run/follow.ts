// Reads a run's report while it is written. It is a file, because a debugger keeps the program's streams to itself.

import { createReadStream, existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Report, type Result } from "./report";
import type { Exit } from "./verdict";

const POLL_MS = 100;
const LINE_FEED = 10;

/** Gives the whole lines from `start` on to `take`, and tells where they end. */
async function readLines(file: string, start: number, take: (line: string) => void): Promise<number> {
  if (!existsSync(file)) return start;
  let [end, parts] = [start, [] as Buffer[]];
  for await (let chunk of createReadStream(file, { start }) as AsyncIterable<Buffer>) {
    for (let at = chunk.indexOf(LINE_FEED); at >= 0; at = chunk.indexOf(LINE_FEED)) {
      const line = Buffer.concat([...parts, chunk.subarray(0, at)]);
      [end, parts, chunk] = [end + line.length + 1, [], chunk.subarray(at + 1)];
      take(line.toString());
    }
    parts.push(chunk);
  }
  return end;
}

/** Calls `run` with the file to write Messages to, and `onResult` as scenarios end. */
export async function follow(
  run: (file: string) => Promise<Exit>,
  onResult: (result: Result) => void,
): Promise<{ report: Report; exit: Exit }> {
  const folder = await mkdtemp(path.join(tmpdir(), "cwt-"));
  const file = path.join(folder, "run.ndjson");
  try {
    const [running, soFar] = [run(file), new Report()];
    const take = (line: string) => {
      const result = soFar.take(line);
      if (result) onResult(result);
    };
    let [position, exit] = [0, undefined as Exit | undefined];
    while (!(exit = await Promise.race([running, sleep(POLL_MS, undefined)]))) {
      // This reading only shows progress, so its errors can wait for the last one.
      position = await readLines(file, position, take).catch(() => position);
    }
    // A later runner of the same `main` writes over the ending, so only the finished file can be judged.
    const report = new Report();
    await readLines(file, 0, (line) => report.take(line));
    return { report, exit };
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
