/** Generates and writes the plugin's three files. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { version } from "../../../package.json";
import { makePrivateFolder, replaceFile } from "../../base/files/mod.ts";
import { SecopsError } from "../../base/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import { OWN_PLUGIN } from "../../runtimes/mod.ts";
import { bundlePlugin } from "./bundle.ts";
import type { Installation } from "./installation.ts";
import { ownCommand } from "./own-command.ts";
import { QUERIES } from "./tools.ts";

const DECLARATION = "const SECOPS_INSTALLATION = ";

type Overrides = Installation["overrides"];

export async function pluginFiles({ dataDir, dbPath }: Config, overrides: Overrides): Promise<Record<string, string>> {
  const installation: Installation = { dataDir, dbPath, command: ownCommand(), overrides };
  const code = Bun.isStandaloneExecutable ? (await import("./embedded.ts")).EMBEDDED_PLUGIN : bundlePlugin();
  const manifest = {
    id: OWN_PLUGIN,
    name: OWN_PLUGIN,
    description: "Judges each tool call before it runs, and lets the agent read the findings of secops.",
    contracts: { tools: QUERIES.map(({ name }) => name) },
    activation: { onStartup: true },
    configSchema: { type: "object", additionalProperties: false, properties: {} },
  };
  const packageJson = {
    name: OWN_PLUGIN,
    version,
    private: true,
    type: "module",
    openclaw: { extensions: ["./index.js"] },
  };
  return {
    "index.js": `${DECLARATION}${JSON.stringify(installation)};\n${await code}`,
    "openclaw.plugin.json": `${JSON.stringify(manifest, null, 2)}\n`,
    "package.json": `${JSON.stringify(packageJson, null, 2)}\n`,
  };
}

/** Overwrites only an earlier copy of the plugin, because the folder might be a project with its own package.json. */
export async function writePlugin(folder: string, config: Config, overrides: Overrides): Promise<void> {
  makePrivateFolder(folder);
  if (readdirSync(folder).length > 0 && !readInstallation(folder)) {
    throw new SecopsError(`Cannot write the plugin to ${folder}: it holds other files`);
  }
  for (const [name, text] of Object.entries(await pluginFiles(config, overrides))) {
    replaceFile(join(folder, name), [text]);
  }
}

/** The settings that were written into the plugin in this folder. Undefined if it is not our plugin. */
export function readInstallation(folder: string): Installation | undefined {
  try {
    const [line = ""] = readFileSync(join(folder, "index.js"), "utf8").split("\n", 1);
    return line.startsWith(DECLARATION) ? JSON.parse(line.slice(DECLARATION.length, -1)) : undefined;
  } catch {
    return undefined;
  }
}
