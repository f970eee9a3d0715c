// Makes two message streams comparable.

const isId = (key) => /^id$|Ids?$/.test(key);

/**
 * Copies `value` with its ids numbered in order of first appearance, so that two streams are equal
 * only if their references agree. `replace(key, value)` may change or drop each field first.
 */
export function normalize(value, replace = (_key, field) => field) {
  const numbers = new Map();
  const visit = (key, field) => {
    if (Array.isArray(field)) return field.map((item) => visit(key, item));
    if (typeof field === "object" && field !== null) {
      const fields = Object.keys(field).sort().map((name) => [name, replace(name, field[name])]);
      const kept = fields.filter(([, inner]) => inner !== undefined);
      return Object.fromEntries(kept.map(([name, inner]) => [name, visit(name, inner)]));
    }
    if (!isId(key)) return field;
    if (!numbers.has(field)) numbers.set(field, numbers.size);
    return numbers.get(field);
  };
  return visit("", value);
}
