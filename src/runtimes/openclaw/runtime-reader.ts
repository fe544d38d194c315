import type { Reader } from "../reader.ts";
import type { RuntimeContext } from "../runtime.ts";
import { toLocations } from "../shared/discovery/paths.ts";
import { CONFIG_AUDIT_FILES } from "./config-audit.ts";
import { createDatabaseFormat } from "./database-format.ts";
import { activeStateFolder, defaultStateFolders } from "./discovery/locations.ts";
import { startStateSearch } from "./discovery/state-search.ts";
import { GATEWAY_LOGS } from "./gateway-log.ts";
import { readVersion } from "./state/version.ts";
import { createTranscriptFormat } from "./transcript-format.ts";

export function createReader(context: RuntimeContext): Reader {
  const transcripts = createTranscriptFormat(context);
  return {
    defaultLocations: (account) => toLocations(defaultStateFolders(account), ["agents", "sessions", "logs", "state"]),
    ignoredFiles: /\.trajectory[.-]|^(?:sessions|auth|auth-profiles)\.json$/,
    guarded: {
      tools: /^(?:exec|read|write|edit|apply_patch|web_fetch)$/,
      folders: (_plugin, { env, home }) => [activeStateFolder(env, home)],
    },
    textFormats: [transcripts, GATEWAY_LOGS, CONFIG_AUDIT_FILES],
    databaseFormats: [createDatabaseFormat(context)],
    startStateSearch: (search) => startStateSearch(search, context, transcripts),
    version: { tested: "2026.9.6", read: readVersion },
  };
}
