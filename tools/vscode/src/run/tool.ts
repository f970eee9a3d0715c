// Finds out whether `cargo cwt lsp` can be started, and what to tell the user if not.

import { execute } from "./process";

const INSTALL = "cargo install --locked --path tools/cargo-cwt";

export interface ToolProblem {
  /** It has none of the command's output, since a notification would turn some text into links. */
  advice: string;
  output: string;
}

export async function checkTool(
  cargo: string,
  cwd: string | undefined,
  signal: AbortSignal,
): Promise<ToolProblem | undefined> {
  const { status, output } = await execute(
    { program: cargo, args: ["cwt", "lsp", "--help"], cwd, environment: {} },
    signal,
  );
  return status === 0 ? undefined : { advice: adviceFor(status, output), output };
}

export function adviceFor(status: number | undefined, output: string): string {
  if (status === undefined)
    return "cwt cannot start cargo. Install Rust, or put cargo's path in the setting cwt.cargoPath.";
  if (output.includes("no such command")) {
    return `cwt needs the tool cargo-cwt, which is not installed. In a checkout of cwt, run: ${INSTALL}`;
  }
  if (output.includes("unrecognized subcommand")) {
    return `This cargo-cwt is too old to have a language server. In a new checkout of cwt, run: ${INSTALL}`;
  }
  return "cwt cannot start its language server. The log has what cargo said.";
}
