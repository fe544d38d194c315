import type { ArgDef } from "citty";

/** The `--poll` that `runner` and `daemon` share. */
export const POLL_ARG = {
  type: "string",
  valueHint: "SPAN",
  description: "Time between checks for commands (default: 30s, and 150s on an idle edge)",
} as const satisfies ArgDef;
