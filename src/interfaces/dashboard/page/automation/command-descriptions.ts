import type { CommandKind } from "../../../../contracts/mod.ts";

/** What each kind of command has a runner do. */
export const COMMAND_DESCRIPTIONS: Record<CommandKind, string> = {
  run_cycle: "Runs every collector now, without waiting for the interval.",
  run_detection: "Evaluates all stored events again, under the current rules.",
  backfill: "Projects the machine's records into its ontology from the first row.",
  research_package: "Counts a package's advisories and candidates, and checks its releases if its registry is on.",
  triage: "Changes a finding on the machine that owns it. Give a status, a disposition or a note.",
};
