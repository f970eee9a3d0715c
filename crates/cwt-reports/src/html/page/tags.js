// Tag expressions, with the grammar and the messages of the runner's cwt-patterns/src/tags.rs.

const MAX_PARENTHESES = 256;
const PRECEDENCE = new Map([["not", 3], ["and", 2], ["or", 1], ["xor", 1], ["(", 0], [")", 0]]);

/** @typedef {{text: string, isTag: boolean}} TagToken */

/** @param {string} tag */
export const escapeTag = (tag) => tag.replace(/[()\\\p{White_Space}]/gu, "\\$&");

/** @param {string} source @returns {TagToken[]} */
function tagTokens(source) {
  const words = source.match(/[()]|(?:\\.?|[^()\\\p{White_Space}])+/gsu) ?? [];
  return words.map((word) => ({
    isTag: !PRECEDENCE.has(word),
    text: word.replace(/\\(.?)/gsu, (_, escaped) => {
      if (escapeTag(escaped) === escaped) throw new SyntaxError("only `(`, `)`, `\\` and a space may follow `\\`");
      return escaped;
    }),
  }));
}

/**
 * Gives the expression in postfix order, or throws a SyntaxError.
 * @param {string} source
 */
export function parseTags(source) {
  const tokens = tagTokens(source);
  /** @type {TagToken[]} */
  const postfix = [];
  /** @type {TagToken[]} */
  const waiting = [];
  /** @param {number} precedence */
  function releaseDownTo(precedence) {
    while ((PRECEDENCE.get(waiting.at(-1)?.text ?? "(") ?? 0) >= precedence) postfix.push(...waiting.splice(-1));
  }
  let [wantsOperand, depth] = [true, 0];
  for (const token of tokens) {
    const kind = token.isTag ? "tag" : token.text;
    if (["tag", "not", "("].includes(kind) !== wantsOperand) {
      throw new SyntaxError(`expected ${wantsOperand ? "a tag" : "`and`, `or` or `xor`"} before \`${token.text}\``);
    }
    wantsOperand = kind !== "tag" && kind !== ")";
    if (kind === "tag") {
      postfix.push(token);
    } else if (kind === ")") {
      if (depth-- === 0) throw new SyntaxError("`)` closes nothing");
      releaseDownTo(1);
      waiting.pop();
    } else {
      if (kind === "(" && depth++ === MAX_PARENTHESES) throw new SyntaxError(`parentheses nest more than ${MAX_PARENTHESES} deep`);
      if (kind !== "(" && kind !== "not") releaseDownTo(PRECEDENCE.get(kind) ?? 1);
      waiting.push(token);
    }
  }
  if (wantsOperand && tokens.length > 0) throw new SyntaxError("expected a tag at the end");
  if (depth > 0) throw new SyntaxError("`(` is never closed");
  return [...postfix, ...waiting.reverse()];
}

/**
 * As `parseTags`, but it refuses a name that no scenario can have: `not slow` would quietly select everything.
 * @param {string} source
 */
export function parseScenarioTags(source) {
  const postfix = parseTags(source);
  for (const { text } of postfix.filter(({ isTag }) => isTag)) {
    if (!text.startsWith("@")) throw new SyntaxError(`a tag starts with \`@\`: write \`@${text}\``);
    if (text.includes("@", 1)) throw new SyntaxError(`\`${text}\` is not one tag: join tags with \`and\` or \`or\``);
  }
  return postfix;
}

/** @param {TagToken[]} postfix @param {string[]} tags */
export function matchesTags(postfix, tags) {
  /** @type {boolean[]} */
  const stack = [];
  for (const { text, isTag } of postfix) {
    if (isTag) {
      stack.push(tags.includes(text));
    } else if (text === "not") {
      stack.push(!stack.pop());
    } else {
      const [left, right] = stack.splice(-2);
      stack.push(text === "and" ? left && right : text === "or" ? left || right : left !== right);
    }
  }
  return stack.pop() ?? true;
}
