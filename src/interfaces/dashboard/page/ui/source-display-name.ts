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

/** A runtime, a collector or a feed, as it spells itself. */
export function sourceDisplayName(name: string): string {
  return NAMES.get(name) ?? humanize(name);
}
