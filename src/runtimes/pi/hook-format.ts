/** Where pi loads the guard's module from, and what switches it off. */
import { listOf } from "../../base/mod.ts";
import { type HookFormat, matchesGlob } from "../../detection/analyser/mod.ts";
import { projectFiles, userFile } from "../shared/hook-settings.ts";

/** `!pattern` and `-path` exclude an extension, by its name, its path in pi's folder or its whole path. */
function excludes(list: unknown, [path = ""]: readonly string[]): boolean {
  const spellings = [path, ...[1, 2].map((parts) => path.split("/").slice(-parts).join("/"))];
  return listOf(list).some((item) => {
    if (typeof item !== "string" || !/^[!-]/.test(item)) return false;
    // Braces, classes and groups are taken to match anything.
    const pattern = item.replace(/^.(?:\.\/)?/, "").replace(/^~|\*\*\/?|[@+!]?[{[(].*[}\])]/g, "*");
    return spellings.some((spelling) => matchesGlob(pattern, spelling));
  });
}

export const PI_HOOKS: HookFormat = {
  runtime: "pi",
  events: ["input", "tool_call", "tool_result"],
  callEvent: "tool_call",
  locate({ env, home, cwd }) {
    const folder = (env.PI_CODING_AGENT_DIR || "~/.pi/agent").replace(/^~(?=\/|$)/, () => home);
    return [
      userFile(folder, "extensions/secops.ts"),
      userFile(folder, "settings.json"),
      ...projectFiles(cwd, ".pi/settings.json"),
    ];
  },
  files: /\/\.pi\/(?:agent\/extensions\/secops\.ts|(?:agent\/)?settings\.json)$/i,
  switches: [{ name: "extensions", isOff: excludes }],
  launch: { programs: "pi pi-coding-agent", skipFlags: "--no-extensions -ne", folderVariables: "PI_CODING_AGENT_DIR" },
};
