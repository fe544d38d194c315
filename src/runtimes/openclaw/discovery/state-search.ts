/** Collects the installations that a discovery comes across, and adds their state and their gateway logs to it. */
import { realpathSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { Search, StateSearch, TextFormat } from "../../reader.ts";
import type { RuntimeContext } from "../../runtime.ts";
import { realPathOrResolved } from "../../shared/discovery/paths.ts";
import { isPresent, ownerUid } from "../../shared/stream/presence.ts";
import {
  CONFIG_NAMES,
  configIdentity,
  configIfMoved,
  findConfigPath,
  hasStateFiles,
  pathsToWatch,
  type StateFolder,
} from "../state/folder.ts";
import { type StateOptions, stateSource } from "../state/source.ts";
import { movedConfigs } from "./locations.ts";
import { defaultLogFolders, searchConfiguredLogs, searchLogFolder } from "./log-files.ts";
import { findOwner } from "./owner.ts";
import { findStateFolders, reportIfNoTranscripts } from "./state-folders.ts";

export function startStateSearch(search: Search, context: RuntimeContext, transcripts: TextFormat): StateSearch {
  /** By `configIdentity`. */
  const states = new Map<string, StateFolder & StateOptions>();

  function add(found: Pick<StateFolder, "path" | "config"> & StateOptions): void {
    const path = realPathOrResolved(found.path);
    const owner = findOwner(found.path, search.account, context);
    const state = { ...found, path, config: configIfMoved({ path, config: found.config }), ...owner };
    if (!(found.settingsOnly && states.has(configIdentity(state)))) states.set(configIdentity(state), state);
  }

  return {
    addSettingsFile(path) {
      const isConfig = CONFIG_NAMES.includes(basename(path)) && statSync(path).isFile();
      if (isConfig) add({ path: dirname(path), config: path, settingsOnly: true });
      return isConfig;
    },

    addFromPath(path, files) {
      const real = realpathSync(path);
      const folders = findStateFolders(real, files);
      for (const folder of folders) add({ path: folder === real ? path : folder });
      return folders.length > 0;
    },

    async addFromDefaults(folders) {
      const moved = movedConfigs(search.account).filter(({ config }) => isPresent(config));
      for (const { path, config } of moved) add({ path, config, isDefaultLocation: true });
      const installed = folders.filter(isPresent);
      for (const path of installed) {
        search.watched.add(path);
        const isMoved = moved.some(({ config }) => config === findConfigPath({ path }));
        if (!isMoved && hasStateFiles(path)) add({ path, isDefaultLocation: true });
      }
      const owners = installed.flatMap((folder) => ownerUid(folder) ?? []);
      const logFolders = installed.length > 0 ? defaultLogFolders(search.account.env, search.tmp, owners) : [];
      for (const folder of logFolders) await searchLogFolder(search, folder);
      return logFolders;
    },

    async finish() {
      const all = [...states.values()];
      for (const state of all.filter(({ settingsOnly }) => !settingsOnly)) {
        reportIfNoTranscripts(search, state, transcripts);
        await searchConfiguredLogs(search, state);
      }
      for (const path of all.flatMap(pathsToWatch)) search.watched.add(path);
      return all.map((state) => stateSource(state, context.profiles, state));
    },
  };
}
