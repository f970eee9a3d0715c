// The types of the embedded data, which ../data.rs, ../steps.rs and ../document.rs write. This file is not in the page.

/**
 * @typedef {object} Run
 * @property {string} title
 * @property {number} startedMs
 * @property {number} durationMs
 * @property {boolean} success
 * @property {boolean} isDryRun
 * @property {{text: string, isError: boolean}[]} problems
 * @property {Entry[]} hooks
 * @property {string | null} passRate The figure of `--baseline`.
 * @property {string | null} checks The figure of `--mutate`.
 * @property {Finding[]} findings
 */

/** @typedef {{package: string, path: string, line: number, definition: string, claim: string, witness: string}} Finding */

/**
 * @typedef {{id: string, package: string, target: string, suite: string, path: string, name: string}} FeatureData
 * @typedef {FeatureData & {address: string, order: number, scenarios: Scenario[], script: Element}} Feature
 */

/**
 * @typedef {{worker: number, startMs: number, durationMs: number, status: string}} Timing
 * @typedef {{line: number, row?: [string, number], name: string, tags: string[], status: string, attempts: Timing[], cause?: string}} ScenarioData
 * @typedef {ScenarioData & {feature: Feature, script: Element}} Scenario
 * @typedef {{entries: Entry[], output?: string}} Attempt
 * @typedef {{attempts: Attempt[], untried?: Entry[], rerun?: string}} Results
 */

/**
 * A step or a hook. One that is only written, or was not tried, has no status.
 * @typedef {object} Entry
 * @property {string} keyword
 * @property {string} text
 * @property {number} [line] Only a step has one.
 * @property {number[][]} [captures]
 * @property {string} [definition]
 * @property {string} [status]
 * @property {number} [durationMs]
 * @property {string[][] | null} [table]
 * @property {{text: string, mediaType: string | null} | null} [docString]
 * @property {Detail[]} [details]
 * @property {string} [snippet]
 * @property {Attachment[]} [attachments]
 */

/**
 * @typedef {{message: string, diff: string | null, place: string | null, backtrace: string | null}} Detail
 * @typedef {{mediaType: string, fileName: string | null, text: string | null, base64: string | null}} Attachment
 */

/**
 * A heading of a feature file, and all under it.
 * @typedef {object} Part
 * @property {"feature" | "rule" | "background" | "scenario" | "examples"} kind
 * @property {string} keyword
 * @property {string} name
 * @property {number} line
 * @property {string[]} [tags]
 * @property {string} [description]
 * @property {Entry[]} [steps]
 * @property {{line: number, cells: string[]}[]} [rows]
 * @property {Part[]} [parts]
 */

/**
 * What an element can be given to hold. What is empty or false is left out.
 * @typedef {Node | string | false | null | undefined} Piece
 * @typedef {Piece | (Piece | Piece[])[]} Child
 * @typedef {Record<string, string | number | boolean | undefined>} Attributes
 */
