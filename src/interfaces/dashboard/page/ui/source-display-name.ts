import { humanize } from "./format.ts";

const NAMES = new Map([
  ["live", "Agent telemetry"],
  ["openclaw", "OpenClaw"],
  ["claude-code", "Claude Code"],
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
