/** Where pi keeps its sessions, by default and according to its variables and settings. */
import { readFileSync, statSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { fieldsOf, MIB, parseJson } from "../../base/mod.ts";
import type { Account } from "../reader.ts";
import { parsePathVariable } from "../shared/discovery/paths.ts";
import { stringOf } from "../shared/records/json.ts";

/** The folders that hold `settings.json` and `sessions/`. */
export function agentFolders({ env, home }: Account): string[] {
  const named = parsePathVariable(env.PI_CODING_AGENT_DIR, home);
  return [...(named === undefined ? [] : [named]), join(home, ".pi", "agent")];
}

/** The folders that were chosen to hold sessions instead. They have no subfolder for each project. */
export function chosenSessionFolders(account: Account): string[] {
  const chosen = [account.env.PI_CODING_AGENT_SESSION_DIR, ...agentFolders(account).map(sessionFolderSetting)];
  return chosen.flatMap((value) => parsePathVariable(value, account.home) ?? []);
}

/** A relative one is inside each project, and we do not know where those are. */
function sessionFolderSetting(agentFolder: string): string | undefined {
  const path = join(agentFolder, "settings.json");
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size > MIB) return undefined;
    const folder = stringOf(fieldsOf(parseJson(readFileSync(path, "utf8").trim())).sessionDir);
    return folder !== undefined && (isAbsolute(folder) || folder.startsWith("~/")) ? folder : undefined;
  } catch {
    // pi also goes by its defaults when it cannot read its settings.
    return undefined;
  }
}
