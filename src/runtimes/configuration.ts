/** Reads what every runtime is configured with. It starts nothing, and no bad file makes it throw. */
import { readClaudeCode } from "./claude-code/configuration.ts";
import type { Account } from "./reader.ts";
import { SettingsFiles } from "./shared/configuration/files.ts";
import type { Survey } from "./shared/configuration/survey.ts";
import type { AgentConfiguration } from "./shared/configuration/types.ts";
import { listAccounts } from "./shared/discovery/accounts.ts";

const FORMATS: Record<string, (survey: Survey) => void> = { "claude-code": readClaudeCode };

/** The account is the one that secops runs as. */
export interface ConfigurationPlaces extends Account {
  /** Places that scans have read. The settings of a home or a state folder among them are read too. */
  paths?: string[];
  /** The folders that sessions ran in, by runtime. */
  projects?: Record<string, string[]>;
}

export function readAgentConfiguration(places: ConfigurationPlaces): AgentConfiguration {
  const accounts = listAccounts(places);
  const found: AgentConfiguration = {
    items: [],
    modes: [],
    unread: [],
    homes: accounts.map(({ home }) => home),
    stamps: new Map(),
  };
  for (const [runtime, read] of Object.entries(FORMATS)) {
    const files = new SettingsFiles(found.stamps);
    for (const { env, home } of accounts) {
      read({
        env,
        home,
        platform: process.platform,
        files,
        projects: (listed = []) =>
          [...new Set([...listed, ...(places.projects?.[runtime] ?? [])])].map((name) => ({ name, folder: name })),
        add: (origin, definition) => found.items.push({ runtime, home, ...origin, ...definition }),
        addMode: ({ scope, project, file }, mode) => found.modes.push({ runtime, home, scope, project, file, ...mode }),
      });
    }
    for (const [file, reason] of files.unread) found.unread.push({ runtime, file, reason });
  }
  return found;
}
