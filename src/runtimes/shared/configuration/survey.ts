/** What a runtime's `configuration.ts` is given, and reports to. */
import type { Account } from "../../reader.ts";
import type { SettingsFiles } from "./files.ts";
import type { Definition, Mode, Origin } from "./types.ts";

export interface Project {
  /** As the runtime records it. */
  name: string;
  /** Where its files are. */
  folder: string;
}

/** The reading of one runtime's settings, for one account. */
export interface Survey extends Account {
  platform: string;
  files: SettingsFiles;
  /** The projects that its sessions ran in, and these, which its own settings list. */
  projects(listed?: string[]): Project[];
  add(origin: Origin, definition: Definition): void;
  addMode(origin: Origin, mode: Mode): void;
}

export function userOrigin(file: string): Origin {
  return { scope: "user", file, enabled: true };
}

export function managedOrigin(file: string): Origin {
  return { scope: "managed", file, enabled: true };
}

export function projectOrigin({ name, folder }: Project, file: string): Origin {
  return { scope: "project", project: name, file: `${folder}/${file}`, enabled: true };
}
