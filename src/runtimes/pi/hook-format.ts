/** Where pi loads the guard's module from, and what switches it off. */
import { fieldsOf, listOf, parseJson } from "../../base/mod.ts";
import { type HookFormat, matchesGlob, type SettingsFile } from "../../detection/analyser/mod.ts";
import { userFile } from "../shared/hook-settings.ts";

/** `!pattern` and `-path` exclude an extension, by its name, its path in pi's folder or its whole path. */
export function excludes(list: unknown, [path = ""]: readonly string[]): boolean {
  const spellings = [path, ...[1, 2].map((parts) => path.split("/").slice(-parts).join("/"))];
  return listOf(list).some((item) => {
    if (typeof item !== "string" || !/^[!-]/.test(item)) return false;
    // Braces, classes and groups are taken to match anything.
    const pattern = item
      .slice(0, 1024)
      .replace(/^.(?:\.\/)?/, "")
      .replace(/^~|\*\*\/?|[@+!]?[{[(].*[}\])]/g, "*");
    return spellings.some((spelling) => matchesGlob(pattern, spelling));
  });
}

/** A folder of extensions that has an entry point of its own is not searched, and ignore files apply to the search. */
function hidesModule({ path, text }: SettingsFile): boolean {
  if (path.endsWith("/package.json"))
    return listOf(fieldsOf(fieldsOf(parseJson(text.trim())).pi).extensions).length > 0;
  if (!path.endsWith("ignore")) return /\/index\.[jt]s$/.test(path);
  const patterns = text.split("\n").filter((line) => !/^[#!]/.test(line));
  return excludes(
    patterns.map((line) => `!${line.trim().replace(/^\//, "")}`),
    ["secops.ts"],
  );
}

const BESIDE_MODULE = ["index.ts", "index.js", "package.json", ".gitignore", ".ignore", ".fdignore"];

export const PI_HOOKS: HookFormat = {
  runtime: "pi",
  events: ["input", "tool_call", "tool_result"],
  callEvent: "tool_call",
  // A project's settings can exclude only the project's own extensions.
  locate({ env, home }) {
    const folder = (env.PI_CODING_AGENT_DIR || "~/.pi/agent").replace(/^~(?=\/|$)/, () => home);
    return [
      userFile(folder, "extensions/secops.ts"),
      userFile(folder, "settings.json"),
      ...BESIDE_MODULE.map((name) => userFile(folder, `extensions/${name}`)),
    ];
  },
  files: /\/\.pi\/agent\/(?:extensions\/secops\.ts|settings\.json)$/i,
  switches: [{ name: "extensions", isOff: excludes }],
  hidesModule,
  launch: { programs: "pi pi-coding-agent", skipFlags: "--no-extensions -ne", folderVariables: "PI_CODING_AGENT_DIR" },
};
