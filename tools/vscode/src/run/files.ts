import { existsSync } from "node:fs";
import path from "node:path";

/** The nearest `name` in `folder` or in one above it. */
export function findUpwards(folder: string, name: string): string | undefined {
  const [file, above] = [path.resolve(folder, name), path.dirname(folder)];
  return existsSync(file) ? file : above === folder ? undefined : findUpwards(above, name);
}
