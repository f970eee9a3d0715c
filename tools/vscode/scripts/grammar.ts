// Makes the TextMate grammar from the parser's own table of keywords.

import { readFileSync } from "node:fs";
import path from "node:path";

const DIALECTS = path.join(__dirname, "../../../../cwt-core/src/gherkin/dialects.txt");

export interface Dialect {
  code: string;
  /** The headings under which a line that starts like a step is only prose. */
  headings: string[];
  headingsOfSteps: string[];
  /** Each has a space at its end, unless the language has none. */
  steps: string[];
}

const tableLines = () => readFileSync(DIALECTS, "utf8").split(/\r?\n/);

export function readDialects(): Dialect[] {
  const rows = tableLines().filter((line) => line !== "" && !line.startsWith("#"));
  return rows.map((row) => {
    const [code = "", ...roles] = row.split("\t");
    const keywords = (...columns: number[]) => columns.flatMap((at) => roles[at]?.split("|").slice(0, -1) ?? []);
    return { code, headings: keywords(0, 1, 5), headingsOfSteps: keywords(2, 3, 4), steps: keywords(6, 7, 8, 9, 10) };
  });
}

/** The longest comes first, so that `Etant donné que ` is not read as `Etant donné `. */
function anyOf(words: string[]): string {
  const sorted = [...new Set(words)].sort((a, b) => b.length - a.length);
  return `(?:${sorted.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|")})`;
}

const include = (...names: string[]) => names.map((name) => ({ include: `#${name}` }));
const scope = (name: string) => ({ name: `${name}.gherkin` });
const NEVER = "(?!)";

function rulesOf({ headings, headingsOfSteps, steps }: Dialect) {
  const heading = (keywords: string[]) => `^\\s*(${anyOf(keywords)}:)(.*)$`;
  const captures = { 1: scope("keyword.control.heading"), 2: scope("entity.name.type") };
  const step = {
    begin: `^\\s*(${anyOf(steps)})`,
    beginCaptures: { 1: scope("keyword.control.step") },
    end: "$",
    patterns: include("placeholder", "string", "number"),
  };
  const withSteps = {
    begin: heading(headingsOfSteps),
    beginCaptures: captures,
    end: `^(?=\\s*${anyOf([...headings, ...headingsOfSteps])}:)`,
    patterns: [step, ...include("docString", "anywhere")],
  };
  return { patterns: [withSteps, { match: heading(headings), captures }, ...include("anywhere")] };
}

const shared = {
  anywhere: { patterns: include("comment", "tags", "row") },
  comment: { match: "^\\s*#.*$", ...scope("comment.line.number-sign") },
  tags: {
    begin: "^\\s*(?=@)",
    end: "$",
    patterns: [
      { match: "@[^\\s@]+", ...scope("entity.name.function.decorator") },
      { match: "(?<=\\s)#.*$", ...scope("comment.line.number-sign") },
    ],
  },
  row: {
    begin: "^\\s*(?=\\|)",
    end: "$",
    patterns: [
      { match: "\\\\[|n\\\\]", ...scope("constant.character.escape") },
      { match: "\\|", ...scope("punctuation.separator.cell") },
      ...include("placeholder"),
      { match: "[^|\\s]", ...scope("string.unquoted.cell") },
    ],
  },
  docString: {
    begin: '^\\s*("""|```)(.*)$',
    beginCaptures: { 2: scope("storage.type.media") },
    end: "^\\s*\\1",
    ...scope("string.quoted.triple"),
    patterns: include("placeholder"),
  },
  placeholder: { match: "<[^<>|\\s][^<>|]*>", ...scope("variable.parameter") },
  string: {
    match: '"(?:[^"\\\\]|\\\\.)*"',
    captures: { 0: { ...scope("string.quoted.double"), patterns: include("placeholder") } },
  },
  number: { match: "(?<![\\w.])-?\\d+(?:\\.\\d+)?(?!\\w)", ...scope("constant.numeric") },
};

/** A `# language:` comment at the top chooses the keywords for the rest of the file. Without one, they are English. */
export function grammar(): object {
  const dialects = readDialects();
  const chosen = dialects.map(({ code }) => ({
    begin: `^\\s*#\\s*language\\s*:\\s*${code}\\s*$`,
    beginCaptures: { 0: scope("comment.line.language") },
    end: NEVER,
    patterns: include(`dialect-${code}`),
  }));
  return {
    name: "Gherkin",
    scopeName: "text.gherkin.cwt",
    comment: tableLines()
      .find((line) => line.includes("Copyright"))
      ?.replace("#", "The keywords:"),
    patterns: [
      ...chosen,
      ...include("comment"),
      { begin: "^(?=\\s*\\S)", end: NEVER, patterns: include("dialect-en") },
    ],
    repository: { ...shared, ...Object.fromEntries(dialects.map((it) => [`dialect-${it.code}`, rulesOf(it)])) },
  };
}
