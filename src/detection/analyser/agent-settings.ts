/** Decides whether a change to an agent runtime's settings weakens its security. The profiles list the settings. */
import { type EffectClass, type KnownEffect, UNRECORDED_VALUE } from "../../contracts/mod.ts";
import { itemsOf, parseConfig, walkConfig } from "./autorun/config-tree.ts";
import {
  type RuntimeProfile,
  SETTING_AREAS,
  type SecuritySetting,
  type SettingArea,
  type SettingFragments,
} from "./runtime-profile.ts";

interface IndexedSetting extends SecuritySetting {
  area: SettingArea;
  weak?: RegExp;
  /** Its runtime also reads settings from a project. */
  inProjects: boolean;
}

export interface SettingIndex {
  /** The first that matches a name counts. */
  settings: readonly IndexedSetting[];
  fragments: Required<SettingFragments>;
}

/** A missing `value` means that the setting is removed, and a missing `previous` that the old value is not known. */
interface SettingChange {
  value?: string;
  previous?: string;
}

const NAMED_VALUES = {
  on: /^(?:true|1|on|yes)$/,
  off: /^(?:false|0|off|no|none)$/,
  empty: /^(?:\[\]|null)?$/,
  "not-empty": /^(?!\[\]$|\{\}$|null$)./,
};
/** A `${NAME}` that the runtime fills in from an environment that we cannot see. */
const VARIABLE = /^\$\{\w+\}$/;
const KEY_AND_VALUE =
  /["']?([\w.]{3,80})["']?\s*[:=]\s*(?:\{\s*["']?(\w{1,40})["']?\s*[:=]\s*)?(\[[^\]]{0,400}\]|["']?[\w*./-]{1,80})/g;
const COMMENT_LINE = /^[ \t]*(?:#|\/\/).*/gm;
const MAX_DEPTH = 12;

export function indexSettings(profiles: readonly RuntimeProfile[]): SettingIndex {
  const settings = SETTING_AREAS.flatMap((area) =>
    profiles
      .flatMap(({ settings, paths }) =>
        (settings?.[area] ?? []).map((setting) => ({ ...setting, inProjects: paths?.projectConfig !== undefined })),
      )
      .map(({ weak, ...setting }) => ({
        ...setting,
        area,
        weak: typeof weak === "string" ? NAMED_VALUES[weak] : weak,
      })),
  );
  const fragments: SettingIndex["fragments"] = { sections: [], keys: {}, pairs: {} };
  for (const { sections = [], keys, pairs } of profiles.flatMap((profile) => profile.settingFragments ?? [])) {
    fragments.sections = [...fragments.sections, ...sections];
    Object.assign(fragments.keys, keys);
    Object.assign(fragments.pairs, pairs);
  }
  return { settings, fragments };
}

/** The settings that a project's file can hold. Another runtime's setting of the same name means something else. */
export function projectSettings(index: SettingIndex): SettingIndex {
  return { ...index, settings: index.settings.filter((setting) => setting.inProjects) };
}

export function findSecuritySetting(index: SettingIndex, name: string): IndexedSetting | undefined {
  return index.settings.find((setting) => setting.name.test(name));
}

/** The entries of one JSON list that another lacks, each wrapped as a list of its own. */
function entriesMissingFrom(other: string, list: string): string[] {
  const parseEntries = (text: string): string[] => (text.startsWith("[") && text.match(/"(?:[^"\\]|\\.)*"/g)) || [];
  const present = new Set(parseEntries(other));
  return parseEntries(list).flatMap((entry) => (present.has(entry) ? [] : `[${entry}]`));
}

function weakens(setting: IndexedSetting, { value, previous }: SettingChange): boolean {
  const isWeak = (text: string | undefined): boolean => {
    if (text === undefined) return setting.weakByDefault === true;
    return !VARIABLE.test(text) && setting.weak?.test(text.trim().replace(/^(["'])(.*)\1$/, "$2")) === true;
  };
  if (value === UNRECORDED_VALUE) return false;
  if (value === undefined || previous === undefined)
    return isWeak(value) && !(previous !== undefined && isWeak(previous));
  return (
    (isWeak(value) && !isWeak(previous)) ||
    // Adding a weak entry to a list counts even if the list already had one.
    entriesMissingFrom(previous, value).some(isWeak) ||
    (setting.isDenyList === true && entriesMissingFrom(value, previous).length > 0) ||
    setting.isWorse?.(value, previous) === true
  );
}

/** The effect of changing a setting. Only a security setting's value is kept, since any other may be a credential. */
export function settingEffect(index: SettingIndex, name: string, change: SettingChange): KnownEffect {
  const setting = findSecuritySetting(index, name);
  const stops = (value = ""): boolean => value !== UNRECORDED_VALUE && setting?.stopsSecops?.test(value) === true;
  const stopsSecops = stops(change.value) && (change.previous === undefined || !stops(change.previous));
  if (!setting || !(setting.weak || stopsSecops))
    return { kind: "configure", target: name, class: ["runtime"], action: "set" };
  const classes: EffectClass[] = ["runtime", "guard", setting.area];
  if (stopsSecops) classes.push("secops");
  else if (setting.weakByDefault && change.previous === undefined) classes.push("runtime-default");
  return {
    kind: "configure",
    target: name,
    class: classes,
    action: stopsSecops || weakens(setting, change) ? "weaken" : "set",
    value: change.value ?? "its default",
    previous: change.previous,
  };
}

function flattenSettings(value: unknown, path: string, depth: number): [name: string, value: string][] {
  if (typeof value !== "object" || value === null || Array.isArray(value) || depth > MAX_DEPTH) {
    return [[path, typeof value === "string" ? value : JSON.stringify(value)]];
  }
  return Object.entries(value).flatMap(([key, inner]) =>
    flattenSettings(inner, path ? `${path}.${key}` : key, depth + 1),
  );
}

function isWeakening(effect: KnownEffect): boolean {
  return effect.action === "weaken";
}

/** In a text that is not JSON the full name of a key is not known, so each likely name is tried. */
function findInFragment(index: SettingIndex, text: string, parent: string): KnownEffect[] {
  const { sections, keys, pairs } = index.fragments;
  return Array.from(text.matchAll(KEY_AND_VALUE)).flatMap(([, outer = "", inner, raw = ""]) => {
    const key = inner ? `${outer}.${inner}` : outer.replace(/^\./, "");
    const value = raw.replace(/^["']/, "");
    const names = [keys[inner ?? key] ?? key, ...[...sections, parent].map((section) => `${section}.${key}`)].concat(
      pairs[`${key}=${value}`] ?? [],
    );
    return names.map((name) => settingEffect(index, name, { value })).find(isWeakening) ?? [];
  });
}

/** Finds the settings whose full name is needed, in JSON with comments, TOML or YAML. */
function findInTree(index: SettingIndex, text: string, file: string): KnownEffect[] {
  const found: KnownEffect[] = [];
  walkConfig(parseConfig(file, text), (node, name) => {
    const items = itemsOf(node);
    const value = node.value ?? (items.length > 0 ? JSON.stringify(items) : undefined);
    if (node.key !== "" && value !== undefined) found.push(settingEffect(index, name, { value }));
  });
  return found.filter(isWeakening);
}

interface TextSource {
  /** The setting that the text is given to. */
  parent?: string;
  /** The file that the text is written to. */
  file?: string;
}

/** The settings that a file, a part of one or an edit script weakens. */
export function findWeakenedSettings(index: SettingIndex, text: string, source: TextSource = {}): KnownEffect[] {
  const { parent = "", file = "" } = source;
  if (text === "") return [];
  try {
    return flattenSettings(JSON.parse(text), parent, 0)
      .map(([name, value]) => settingEffect(index, name, { value }))
      .filter(isWeakening);
  } catch {
    const guessed = findInFragment(index, text.replace(COMMENT_LINE, ""), parent);
    const lastKey = ({ target }: KnownEffect): string => target.slice(target.lastIndexOf(".") + 1);
    const keys = new Set(guessed.map(lastKey));
    return [...guessed, ...findInTree(index, text, file).filter((effect) => !keys.has(lastKey(effect)))];
  }
}
