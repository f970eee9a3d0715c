// Finds the compared values and the places in Rust in the text of a failure.

export interface Comparison {
  expected: string;
  actual: string;
}

const DIFF_HEADING = /\(- (expected, \+ actual|left, \+ right)\)$/;

/**
 * The two sides of the first diff, or of an `assert_eq!` whose values were too short for one. The left value counts as
 * the actual one, as in `assert_eq!(total, 5)`.
 */
export function comparisonIn(text: string): Comparison | undefined {
  const lines = text.split("\n");
  const start = lines.findIndex((line) => DIFF_HEADING.test(line));
  if (start < 0) {
    const [, actual, expected] = /^ {2}left: (.*)\n right: (.*)$/m.exec(text) ?? [];
    return actual === undefined || expected === undefined || actual === expected ? undefined : { expected, actual };
  }
  const rest = lines.slice(start + 1);
  const end = rest.findIndex((line) => !/^[-+ ] /.test(line));
  const isMarker = (line: string, at: number) => /^ {2,}\^+$/.test(line) && /^[-+]/.test(rest[at - 1] ?? "");
  const diff = rest.slice(0, end < 0 ? undefined : end).filter((line, at) => !isMarker(line, at));
  const without = (sign: string) => diff.flatMap((line) => (line.startsWith(sign) ? [] : line.slice(2))).join("\n");
  const [removed, added] = [without("+"), without("-")];
  return lines[start]?.endsWith("actual)")
    ? { expected: removed, actual: added }
    : { expected: added, actual: removed };
}

export interface Place {
  /** As the compiler has it, which is usually from the workspace's folder. */
  file: string;
  line: number;
  column: number;
}

/** Where the step has panicked, and the frames of a backtrace. */
export function placesIn(text: string): Place[] {
  const found = [...text.matchAll(/(?:^|\s)at (.+\.rs):(\d+):(\d+)$/gm)];
  return found.map(([, file = "", line, column]) => ({ file, line: Number(line), column: Number(column) }));
}
