import { defineCommand } from "citty";
import { runTool } from "../src/interfaces/cli/mod.ts";
import { backfill } from "./ontology/backfill.ts";
import { conflicts, merge, unmerge } from "./ontology/curation.ts";
import { lineage, neighbors, quality, risk, search, show, timeline } from "./ontology/reads.ts";

export const ontology = defineCommand({
  meta: { description: "Follow a finding, package or machine to all that is connected with it" },
  subCommands: { search, show, neighbors, timeline, lineage, risk, quality, merge, unmerge, conflicts, backfill },
});

if (import.meta.main) await runTool(ontology, "ontology");
