// Makes feature files from a seed: well-formed ones in every dialect, most of which are then damaged.

import { dialects } from "@cucumber/gherkin";

const WORDS = ["a", "box", "12", '"x"', "<a>", "<b>", "<a", "<>", "é", "名前", "#", "@", ":", "$1", "$&", ".*", "-", "\\"];
const CELLS = [...WORDS, "", "", "a", "b", "a>", "\\|", "\\n", "\\\\", "\u00a0x\u00a0", "\u2003", "\t"];
const INDENTS = ["", "  ", "  ", "    ", "      ", "\t", "\u00a0", "\u3000 "];
const SPLINTERS = [..."|\\@#:<>`\"* \t\n-\r\u00a0\u0085\u000b\ufeff", '"""', "```", "\r\n", " #", "# language: fr\n"];

/** Xorshift, which is enough to pick from short lists. */
function randomSource(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) || 1;
  const below = (limit) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return Math.floor(((state >>> 0) / 2 ** 32) * limit);
  };
  const times = (count, make) => Array.from({ length: count }, make).flat();
  return {
    below,
    times,
    pick: (choices) => choices[below(choices.length)],
    upTo: (most, make) => times(below(most + 1), make),
    oneIn: (odds, make) => times(below(odds) === 0 ? 1 : 0, make),
  };
}

function wellFormedLines({ below, times, pick, upTo, oneIn }, isMarkdown) {
  const language = isMarkdown || below(2) ? "en" : pick(Object.keys(dialects));
  const keyword = (...roles) => pick(dialects[language][pick(roles)].filter((word) => !isMarkdown || word !== "* "));
  const words = () => upTo(3, () => pick(WORDS)).join(" ");
  const line = (text) => pick(INDENTS) + text;
  const filler = () => oneIn(5, () => line(pick(["", `# ${words()}`])));
  const tag = () => (isMarkdown ? "`@%`" : "@%").replace("%", pick(["a", "b", "é", "x#y", "<a>"]));
  const tags = () => oneIn(3, () => [line(times(1 + below(3), tag).join(pick([" ", " ", "  ", ""]))), ...filler()]);
  const heading = (...roles) => [
    line(`${isMarkdown ? `${"#".repeat(1 + below(6))} ` : ""}${keyword(...roles)}:${pick([" ", ""])}${words()}`),
    ...oneIn(3, () => upTo(3, () => line(pick(["", "prose ", "# "]) + words()))),
  ];
  const table = () => {
    const width = below(4);
    const row = (cell) => `${isMarkdown ? "  " : pick(INDENTS)}|${times(width, () => `${cell()}|`).join("")}`;
    const rule = () => (isMarkdown && width > 0 ? oneIn(3, () => row(() => " --- ")) : filler());
    return upTo(4, () => [row(() => pick(["", " "]) + pick(CELLS) + pick([" ", "  "])), ...rule()]);
  };
  const docString = () => {
    const fence = pick(isMarkdown ? ["```", "````"] : ['"""', "```"]);
    const content = () => line(pick([words(), "", '\\"\\"\\"', "\\`\\`\\`", "| a |", "@a", keyword("given")]));
    return [line(fence + pick(["", "json", " <a> "])), ...upTo(3, content), line(fence)];
  };
  const step = () => [
    line((isMarkdown ? pick(["* ", "- ", "+"]) : "") + keyword("given", "when", "then", "and", "but") + words()),
    ...pick([[], [], [], [table], [docString], [table, docString], [docString, table]]).flatMap((make) => make()),
    ...filler(),
  ];
  const examples = () => [...tags(), ...heading("examples"), ...table()];
  const scenario = () => [...tags(), ...heading("scenario", "scenarioOutline"), ...upTo(3, step), ...upTo(below(3), examples)];
  const section = (role) => [
    ...tags(),
    ...heading(role),
    ...oneIn(3, () => [...heading("background"), ...upTo(2, step)]),
    ...upTo(2, scenario),
  ];
  const header = language === "en" ? [] : [`#${pick([" ", ""])}language${pick([": ", ":", " : "])}${language}`];
  return [...(isMarkdown ? [] : filler()), ...header, ...section("feature"), ...upTo(below(3), () => section("rule"))];
}

function damage({ below, pick }, lines) {
  const [at, other] = [below(lines.length), below(lines.length)];
  const text = lines[at] ?? "";
  const column = below(text.length + 1);
  pick([
    () => lines.splice(at, 1),
    () => lines.splice(at),
    () => lines.splice(other, 0, text),
    () => lines.splice(other, 0, ...lines.splice(at, 1)),
    () => lines.splice(at, 1, text.slice(0, column) + text.slice(column + 1)),
    () => lines.splice(at, 1, text.slice(0, column) + pick(SPLINTERS) + text.slice(column)),
    () => lines.splice(at, 1, text + pick(SPLINTERS)),
  ])();
}

/** The file for this seed. One in four is a damaged copy of one of `realFiles`, each a `{ name, text }`. */
export function generate(seed, realFiles) {
  const random = randomSource(seed);
  const real = random.below(4) === 0 ? random.pick(realFiles) : undefined;
  const isMarkdown = real ? real.name.endsWith(".md") : random.below(5) === 0;
  const lines = real ? real.text.split("\n") : wellFormedLines(random, isMarkdown);
  for (let left = random.below(4) + (real ? 1 : 0); left > 0; left--) damage(random, lines);
  const text = lines.join(random.pick(["\n", "\n", "\r\n"])) + random.pick(["", "\n"]);
  return { name: `${seed}.feature${isMarkdown ? ".md" : ""}`, text: text.toWellFormed() };
}
