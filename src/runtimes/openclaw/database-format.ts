import type { DatabaseFormat } from "../reader.ts";
import type { RuntimeContext } from "../runtime.ts";
import { databaseSource } from "../shared/sqlite/database-source.ts";
import { agentParts, stateParts } from "./database-parts.ts";
import { classifyDatabase, isOpenClawDatabaseName, readOpenClawSchema } from "./database-schema.ts";

/** An agent's database, which holds its transcripts, or the state database, which holds the configuration audit. */
export function createDatabaseFormat(context: RuntimeContext): DatabaseFormat {
  return {
    matchesPath: isOpenClawDatabaseName,
    async recognise({ path, bytes }, probe) {
      const found = classifyDatabase(await probe.read(readOpenClawSchema), path);
      if (found.kind === "unknown") return { error: found.reason };
      if (found.kind === "other") return undefined;
      const source = databaseSource({ runtime: context.runtime, path, bytes }, (database) =>
        found.kind === "agent" ? agentParts({ database, path }, context) : stateParts({ database, path }),
      );
      return { source };
    },
  };
}
