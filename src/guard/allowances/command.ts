/** The command that a block tells the user to run. */
import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import { quoteIfNeeded } from "../../base/mod.ts";

/** The binary, the launcher of a checkout, or the script of a package. Under Node, this process is the agent's. */
function runningProgram(): string[] {
  if (!globalThis.Bun) return ["secops"];
  if (Bun.isStandaloneExecutable) return [process.execPath];
  const launcher = join(import.meta.dir, "../../../secops");
  return [existsSync(launcher) ? launcher : join(import.meta.dir, "../../../cmd/secops.ts")];
}

function isOnPath([program = "", ...args]: readonly string[]): boolean {
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  const found = folders.map((folder) => join(folder, "secops")).find((path) => existsSync(path));
  return args.length === 0 && !!found && existsSync(program) && realpathSync(found) === realpathSync(program);
}

/** The user's terminal may not have the agent's variables, so the folder must be the default with and without them. */
function isDefaultFolder(dataDir: string): boolean {
  const { HOME, XDG_DATA_HOME, SECOPS_DATA_DIR } = process.env;
  const defaults = [
    join(HOME || homedir(), ".local/share/secops"),
    XDG_DATA_HOME && join(XDG_DATA_HOME, "secops"),
    SECOPS_DATA_DIR,
  ];
  return defaults.every((folder) => !folder || resolve(folder) === resolve(dataDir));
}

export function allowCommand(code: string, dataDir: string, program: readonly string[] = runningProgram()): string {
  const flags = isDefaultFolder(dataDir) ? [] : ["--data-dir", resolve(dataDir)];
  return [...(isOnPath(program) ? ["secops"] : program), "guard", "allow", code, ...flags].map(quoteIfNeeded).join(" ");
}
