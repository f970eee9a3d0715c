// The launch configurations of CodeLLDB and of Microsoft's C/C++ extension.

import type { Launch } from "./commands";

export type DebuggerType = "lldb" | "cppdbg" | "cppvsdbg";

/** Chooses among the types of debugger that the installed extensions have. */
export function chooseDebugger(installed: string[], platform: NodeJS.Platform): DebuggerType | undefined {
  return (["lldb", platform === "win32" ? "cppvsdbg" : "cppdbg"] as const).find((type) => installed.includes(type));
}

/** It throws if some text would be taken for a command on its way to the program. */
export function configurationOf(type: DebuggerType, name: string, launch: Launch, platform: NodeJS.Platform) {
  const { program, args, cwd, environment } = launch;
  // VS Code fills in `${command:…}` and the like anywhere in a configuration, and there is no escape for them.
  const variable = [name, program, cwd, ...args, ...Object.entries(environment).flat()].find((it) => it.includes("${"));
  if (variable !== undefined)
    throw new Error(`This cannot be debugged, because VS Code would expand the \${ in: ${variable}`);
  const common = { type, request: "launch", name, program, args, cwd };
  if (type === "lldb") return { ...common, env: environment, sourceLanguages: ["rust"], terminal: "console" };
  const variables = Object.entries(environment).map(([name, value]) => ({ name, value }));
  if (type === "cppvsdbg") return { ...common, environment: variables, console: "internalConsole" };
  const unsafe = args.find((it) => /[^\p{L}\p{M}\p{N} _./:=,+@-]/u.test(it));
  if (unsafe !== undefined) {
    throw new Error(`The C/C++ debugger would pass this through a shell. Install CodeLLDB to debug it: ${unsafe}`);
  }
  return { ...common, environment: variables, MIMode: platform === "darwin" ? "lldb" : "gdb" };
}
