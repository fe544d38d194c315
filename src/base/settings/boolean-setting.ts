import { findWord, SecopsError } from "../mod.ts";
import type { Config } from "./config.ts";

/** A setting that is on or off, or undefined if it is not set. A mistyped value must not read as "no". */
export function readBooleanSetting(config: Config, name: `SECOPS_${string}`): boolean | undefined {
  const typed = config.setting(name);
  if (typed === undefined) return undefined;
  if (findWord(typed, ["1", "true", "yes", "on"])) return true;
  if (findWord(typed, ["0", "false", "no", "off"])) return false;
  throw new SecopsError(`Cannot use "${typed}" for ${name}: it takes true or false`);
}
