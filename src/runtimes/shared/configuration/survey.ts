/** What a runtime's `configuration.ts` describes, is given, and reports to. */
import { resolve } from "node:path";
import { type Fields, settingAt } from "../../../base/mod.ts";
import type { Account } from "../../reader.ts";
import type { SettingsFiles } from "./files.ts";
import type { Definition, Mode, Origin } from "./types.ts";

/** How a runtime is configured. It is kept out of `Runtime`, which the guard loads. */
export interface ConfigurationFormat {
  /** The folders of the user's settings. They need not exist. */
  locate(account: Account): string[];
  /** The paths in a home that show the runtime. The first is its default folder, and the second holds its sessions. */
  marks: [settings: string, sessions: string, ...others: string[]];
  read(survey: Survey): void;
  /** What applies where nothing is set. */
  defaults: Record<"permission" | "sandbox", string>;
  /** Whether a permission mode, as its settings or its sessions spell it, lets commands run without asking. */
  isOff(mode: string, sandbox?: string): boolean;
  /** Its transcripts may not show where an MCP server's name ends and the tool's begins. */
  joinsToolNames?: boolean;
  /** It has no tool for using a skill: the model reads the skill's file. */
  readsSkills?: boolean;
}

export interface Project {
  /** As the runtime records it. */
  name: string;
  /** Where its files are. */
  folder: string;
}

/** The reading of one folder of a runtime's settings, with the projects and the managed settings that go with it. */
export interface Survey extends Account {
  folder: string;
  platform: string;
  files: SettingsFiles;
  /** False if nothing shows that this account has the runtime. Folders that runtimes share are then not its own. */
  isInstalled: boolean;
  /** The projects that its sessions ran in, and these, which its own settings list. */
  projects(listed?: string[]): Project[];
  /** Where a path that its settings give is now, since the home may be a copy. */
  resolve(path: string, base?: string): string;
  managed(path: string): Origin;
  add(origin: Origin, definition: Definition): void;
  addMode(origin: Origin, mode: Mode): void;
  setVersion(version: unknown): void;
}

/** A file of settings, once it is read. */
export interface Layer extends Origin {
  settings: Fields;
}

export function userOrigin(folder: string, file = ""): Origin {
  return { scope: "user", file: resolve(folder, file), enabled: true };
}

export function projectOrigin({ name, folder }: Project, file: string): Origin {
  return { scope: "project", project: name, file: resolve(folder, file), enabled: true };
}

export function readLayer({ files }: Survey, origin: Origin): Layer {
  return { ...origin, settings: files.settings(origin.file) };
}

/** The values of a setting in the layers that apply to something of this origin, in the layers' order. */
export function valuesFor({ project }: Origin, layers: Layer[], setting: string): unknown[] {
  return layers
    .filter((layer) => layer.project === undefined || layer.project === project)
    .map(({ settings }) => settingAt(settings, setting))
    .filter((value) => value !== undefined);
}

interface ModeSetting extends Pick<Mode, "kind" | "setting"> {
  isOff(value: string): boolean;
}

/** Adds the mode that a layer sets, if it does. A switch is spelled `on` or `off`. */
export function addModeSetting(survey: Survey, layer: Layer, { kind, setting, isOff }: ModeSetting): void {
  const written = settingAt(layer.settings, setting);
  const value = typeof written === "boolean" ? (written ? "on" : "off") : written;
  if (typeof value === "string" && value !== "") survey.addMode(layer, { kind, setting, value, off: isOff(value) });
}

export function sandboxSwitch(setting: string): ModeSetting {
  return { kind: "sandbox", setting, isOff: (value) => /^(?:off|false|disabled)$/.test(value) };
}
