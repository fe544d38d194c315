/** What a change of a file's mode or owner amounts to. */
import type { EffectAction } from "../../contracts/mod.ts";

/** Takes rights from the group or others, takes writing or setuid from anyone, or leaves the owner alone with them. */
const TIGHTER_CLAUSE = /^(?:[go]+-[rwxXst]+|[ugoa]*-[wst]+|[go]+=|[ug]+=r|u=rwx?)$/;
const TIGHT_NUMBER = /^0?[4-7][045]0$/;

/** The action that best describes setting this mode. */
export function modeAction(mode: string): EffectAction {
  if (/^0?[2-7][0-7]{3}$/.test(mode) || /[+=][rwxXt]*s/.test(mode))
    return /^(?:0?[23][0-7]{3}|g[+=]\w*s\w*)$/.test(mode) ? "setgid" : "setuid";
  if (/^[01]?[0-7]{2}[2367]$/.test(mode) || /(?:^|,)[ug]*[oa][ugoa]*[+=][rx]*w/.test(mode)) return "world-writable";
  if (/^0{1,4}$|^(?:a|ugo)-rwx$/.test(mode)) return "lock-out";
  if (/^[01]?[0-7]{2}[45]$/.test(mode) || /(?:^|,)[ug]*[oa][ugoa]*[+=]\w*r/.test(mode)) return "world-readable";
  return /\+\w*x|^0?7/.test(mode) ? "executable" : "mode";
}

export function onlyTightens(action: EffectAction, value = ""): boolean {
  if (action === "owner") return /^(?:root|0)(?:[:.](?:root|wheel|shadow|0)?)?$/.test(value);
  return TIGHT_NUMBER.test(value) || value.split(",").every((clause) => TIGHTER_CLAUSE.test(clause));
}
