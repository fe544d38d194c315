/** Finds the agents that are installed, and of which a discovery has nothing to read. */
import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Location } from "./reader.ts";
import type { Runtime } from "./runtime.ts";
import type { UnwatchedAgent } from "./source.ts";

const EDITOR_STORAGE = [".config", "Library/Application Support"].map((folder) => `${folder}/Code/User/globalStorage`);

function inEditor(extension: string): string[] {
  return EDITOR_STORAGE.map((folder) => `${folder}/${extension}`);
}

/** The agents that have no reader, each with the folders that it makes in a home. */
const WITHOUT_READER: Record<string, string[]> = {
  Aider: [".aider"],
  "Amazon Q": [".aws/amazonq", ".local/share/amazon-q"],
  Amp: [".local/share/amp"],
  Antigravity: [".gemini/antigravity"],
  Auggie: [".augment"],
  Cline: [".cline", ...inEditor("saoudrizwan.claude-dev")],
  Continue: [".continue"],
  "Copilot Chat in VS Code": inEditor("github.copilot-chat"),
  Crush: [".local/share/crush"],
  "Factory Droid": [".factory"],
  Goose: [".local/share/goose", ".config/goose"],
  Hermes: [".hermes"],
  Junie: [".junie"],
  "Kilo Code": [".kilocode", ".local/share/kilo", ...inEditor("kilocode.kilo-code")],
  "Kimi CLI": [".kimi"],
  Kiro: [".kiro", ".local/share/kiro-cli"],
  "Mistral Vibe": [".vibe"],
  OpenHands: [".openhands"],
  "Roo Code": inEditor("rooveterinaryinc.roo-cline"),
  Windsurf: [".codeium/windsurf"],
  Zed: [".local/share/zed/threads", "Library/Application Support/Zed/threads"],
};

/** Installers of skills make these for every agent that they know of, whether or not it is there. */
const MADE_BY_OTHERS = new Set(["skills", ".DS_Store"]);

export function findAgentsWithoutReader(homes: string[]): UnwatchedAgent[] {
  return homes.flatMap((home) =>
    Object.entries(WITHOUT_READER).flatMap(([agent, folders]) => {
      const path = folders.map((folder) => join(home, folder)).find(showsInstallation);
      return path === undefined ? [] : { agent, runtime: null, path, reason: "this release cannot read it" };
    }),
  );
}

/** For a runtime of which no source was found. It may be unused, or write where or what its reader does not expect. */
export function findUnreadRuntime(runtime: Runtime, locations: Location[], reason: string): UnwatchedAgent | undefined {
  const path = locations.map(({ folder }) => folder).find(showsInstallation);
  return path === undefined ? undefined : { agent: runtime.displayName, runtime: runtime.name, path, reason };
}

export function showsInstallation(folder: string): boolean {
  try {
    return readdirSync(folder).some((name) => !MADE_BY_OTHERS.has(name));
  } catch {
    return false;
  }
}
