import type { CommandKind } from "../../../../contracts/mod.ts";

/** What a runner does for each kind of command. */
export const COMMAND_DESCRIPTIONS: Record<CommandKind, string> = {
  run_cycle: "Runs every collector now, without waiting for the next scheduled cycle.",
  run_detection: "Checks all stored events again with the current rules.",
  backfill: "Rebuilds the machine's objects and their relationships from all of its stored records.",
  research_package:
    "Counts a package's advisories and candidates, and checks its releases if the collector for its registry is enabled.",
  triage: "Updates a finding on the machine where it was found. Enter a status, a disposition or a note.",
};
