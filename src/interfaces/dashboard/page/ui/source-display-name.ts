import { RUNTIME_NAMES } from "../../../../contracts/runtime-names.ts";
import { humanize } from "./format.ts";

const NAMES = new Map<string, string>([
  ["live", "Agent telemetry"],
  ...Object.entries(RUNTIME_NAMES),
  ["osv", "OSV"],
  ["kev", "CISA KEV"],
  ["epss", "EPSS"],
  ["npm", "npm"],
  ["pypi", "PyPI"],
]);

/** The name of a runtime, collector or feed, with its proper capitalisation. */
export function sourceDisplayName(name: string): string {
  return NAMES.get(name) ?? humanize(name);
}
