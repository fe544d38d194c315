/** What OpenClaw's state folder says that it can do. What it ships with is left out. */
import { realpathSync } from "node:fs";
import { basename, join } from "node:path";
import { type Fields, fieldsOf, listOf, parseJson, settingAt } from "../../base/mod.ts";
import { MODULE } from "../shared/configuration/plugins.ts";
import { addServers } from "../shared/configuration/servers.ts";
import { addSkills, readFrontMatter, userSkills } from "../shared/configuration/skills.ts";
import { type ConfigurationFormat, type Survey, userOrigin } from "../shared/configuration/survey.ts";
import type { Origin } from "../shared/configuration/types.ts";
import { firstString, stringOf, stringsOf } from "../shared/records/json.ts";
import { RuntimeDatabase } from "../shared/sqlite/runtime-database.ts";
import { isPresent } from "../shared/stream/presence.ts";
import { describeReadError } from "../shared/stream/read-errors.ts";
import { defaultStateFolders, movedConfigs } from "./discovery/locations.ts";
import { BUNDLED, findLoadRoots, isPlugin, MANIFESTS } from "./extensions/installed.ts";
import { findSwitch } from "./extensions/plugin-switch.ts";
import { addModes, isOff } from "./modes.ts";
import { emptyConfig, type OpenClawConfig, readConfigSync } from "./state/config.ts";
import { UnreadableRecordError } from "./state/document.ts";
import { APPROVALS_FILE, findConfigPath, STATE_DATABASE, type StateFolder } from "./state/folder.ts";
import { resolveMountedPath } from "./state/mounted-path.ts";
import { NO_TABLES, readStateTables, type StateTables } from "./state/tables.ts";

const HANDLERS = ["handler.ts", "handler.js", "index.ts", "index.js"];

function loadConfig({ files }: Survey, folder: StateFolder): OpenClawConfig | undefined {
  try {
    return readConfigSync(folder, (path) => files.exists(path));
  } catch (error) {
    if (!(error instanceof UnreadableRecordError)) throw error;
    const [, file = error.locator, line] = /^(.*):(\d+)$/.exec(error.locator) ?? [];
    files.unread.set(file, line ? `line ${line}: ${error.message}` : error.message.replace("cannot be read: ", ""));
    return undefined;
  }
}

/** The database changes all the time, so it gets no stamp. Installing a plugin changes the configuration too. */
function loadTables({ folder, files }: Survey): StateTables {
  const path = join(folder, STATE_DATABASE);
  try {
    using database = isPresent(path) ? new RuntimeDatabase(realpathSync(path)) : undefined;
    return database?.readOnce(readStateTables) ?? NO_TABLES;
  } catch (error) {
    files.unread.set(path, describeReadError(error).replace("cannot be read: ", ""));
    return NO_TABLES;
  }
}

function readPlugins(survey: Survey, config: OpenClawConfig, roots: string[], records: Fields): void {
  const { files, folder } = survey;
  const recorded = Object.values(records).flatMap((record) => stringsOf(fieldsOf(record).installPath));
  const paths = [...roots, ...recorded.map((path) => resolveMountedPath(path, folder))];
  const found = new Set<string>();
  for (const path of paths.flatMap((root) =>
    files.exists(root) && isPlugin(root) ? root : files.list(root).filter(isPlugin),
  )) {
    const manifest = Object.assign(
      {},
      ...["package.json", ...MANIFESTS].map((name) => files.settings(join(path, name))),
    );
    const name = stringOf(manifest.id) ?? basename(path).replace(MODULE, "");
    if (found.has(name) || BUNDLED.test(`${path}/`)) continue;
    found.add(name);
    const { source, spec, version } = fieldsOf(records[name]);
    const origin = { ...userOrigin(path), enabled: findSwitch(config.fields, name) === undefined };
    survey.add(origin, {
      kind: "plugin",
      name,
      version: stringOf(manifest.version ?? version),
      path,
      npm: source === "npm" ? stringOf(spec) : undefined,
    });
    for (const inner of stringsOf(manifest.skills))
      addSkills(survey, { ...origin, plugin: name, file: join(path, inner) });
  }
  for (const name of Object.keys(records).filter((each) => !found.has(each))) {
    const origin = { ...userOrigin(config.path), enabled: findSwitch(config.fields, name) === undefined };
    survey.add(origin, {
      kind: "plugin",
      name,
      version: firstString(fieldsOf(records[name]), ["version", "resolvedVersion"]),
    });
  }
}

/** A hook is a folder with a `HOOK.md`, which names its events, and a module. Older settings name the module. */
function readHooks(survey: Survey, config: OpenClawConfig, workspaces: string[]): void {
  const { files, folder } = survey;
  const internal = fieldsOf(settingAt(config.fields, "hooks.internal"));
  const isOn = (name: string): boolean =>
    internal.enabled !== false && fieldsOf(fieldsOf(internal.entries)[name]).enabled !== false;
  const roots = [
    ...[folder, ...workspaces].map((parent) => join(parent, "hooks")),
    ...config.paths(fieldsOf(internal.load).extraDirs),
  ];
  for (const path of roots.flatMap((root) => [root, ...files.list(root)])) {
    const [file, name] = [join(path, "HOOK.md"), basename(path)];
    if (!files.exists(file)) continue;
    const events = /\bevents["']?\s*:\s*\[([^\]]*)/.exec(readFrontMatter(survey, file))?.[1]?.match(/[\w:-]+/g);
    const command = HANDLERS.map((handler) => join(path, handler)).find((handler) => files.exists(handler));
    survey.add(
      { ...userOrigin(file), enabled: isOn(name) },
      { kind: "hook", name, event: events?.join(", ") ?? "", type: "module", command },
    );
  }
  for (const handler of listOf(internal.handlers).map(fieldsOf)) {
    const event = stringOf(handler.event) ?? "";
    survey.add(
      { ...userOrigin(config.path), enabled: isOn(event) },
      { kind: "hook", name: event, event, type: "module", command: stringOf(handler.module) },
    );
  }
}

function read(survey: Survey): void {
  const { env, home, folder: path, files } = survey;
  const folder: StateFolder = {
    env,
    home,
    path,
    config: movedConfigs(survey).find((moved) => moved.path === path)?.config,
  };
  if (!survey.isInstalled && !folder.config) return;
  const loaded = loadConfig(survey, folder);
  const config = loaded ?? emptyConfig(findConfigPath(folder));
  const tables = loadTables(survey);
  const origin: Origin = userOrigin(config.path);
  survey.setVersion(settingAt(config.fields, "meta.lastTouchedVersion"));
  addServers(survey, origin, settingAt(config.fields, "mcp.servers"));

  const approvals = userOrigin(path, tables.approvals ? STATE_DATABASE : APPROVALS_FILE);
  const policy = tables.approvals ? fieldsOf(parseJson(tables.approvals.json)) : files.settings(approvals.file);
  addModes(survey, config, { ...approvals, settings: policy });

  const roots = findLoadRoots(folder, config);
  const entries = fieldsOf(settingAt(config.fields, "skills.entries"));
  const options = { except: BUNDLED, isOff: (name: string) => fieldsOf(entries[name]).enabled === false };
  // The links in `plugin-skills` lead to skills that are listed with their plugins.
  const skillRoots = roots.skills
    .filter((root) => root !== join(path, "plugin-skills"))
    .map((root) => userOrigin(root));
  for (const root of [...skillRoots, ...userSkills(survey, ".agents")]) addSkills(survey, root, options);
  readPlugins(survey, config, roots.plugins, {
    ...fieldsOf(settingAt(config.fields, "plugins.installs")),
    ...tables.plugins,
  });
  readHooks(survey, config, roots.workspaces);
}

export const OPENCLAW_CONFIGURATION: ConfigurationFormat = {
  // The folder that is in use comes last, so that its modes count.
  locate: (account) => defaultStateFolders(account).toReversed(),
  marks: [".openclaw", ".openclaw/agents"],
  read,
  defaults: { permission: "full", sandbox: "off" },
  isOff,
  readsSkills: true,
};
