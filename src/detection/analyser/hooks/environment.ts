/** The environment variables that reach a hook. */
import { wordSet } from "../word-lists.ts";
import type { HookFormat } from "./hook-format.ts";

/** These change which program a hook's command starts, what that loads, or which settings and policy it reads. */
const STEERS_HOOK =
  /^(?:SECOPS_\w+|PATH|HOME|USERPROFILE|XDG_(?:DATA|CONFIG)_HOME|BUN_(?:OPTIONS|BE_BUN|INSPECT\w*|JSC_\w+)|LD_(?:PRELOAD|AUDIT|LIBRARY_PATH)|DYLD_\w+|BASH_ENV|BASH_FUNC_.+|ENV|SHELL(?:OPTS)?|ZDOTDIR|CLAUDE_CODE_SHELL(?:_PREFIX)?|CLAUDE_PROJECT_DIR)$/;

export function skipsHooks({ launch }: HookFormat, name: string, value: unknown): boolean {
  return wordSet(launch?.skipVariables ?? "").has(name) && !/^"?(?:0|false|no|off|)"?$/i.test(JSON.stringify(value));
}

export function steersHook({ launch }: HookFormat, name: string, value: unknown): boolean {
  if (name === "SECOPS_GUARD_MODE" && value === "block") return false;
  return STEERS_HOOK.test(name) || wordSet(launch?.folderVariables ?? "").has(name);
}
