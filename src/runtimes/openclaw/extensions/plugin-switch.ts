import { type Fields, fieldsOf, listOf, settingAt } from "../../../base/mod.ts";
import type { Account } from "../../reader.ts";
import { movedConfigs } from "../discovery/locations.ts";
import { readConfig } from "../state/config.ts";
import { OWN_PLUGIN } from "./own-plugin.ts";

/** OpenClaw shows prompts only to a plugin that has this setting. */
export const PROMPT_ACCESS = `plugins.entries.${OWN_PLUGIN}.hooks.allowConversationAccess`;

function readConfigOf(stateFolder: string, { env, home }: Account): ReturnType<typeof readConfig> {
  const config = movedConfigs({ env, home }).find(({ path }) => path === stateFolder)?.config;
  return readConfig({ env, home, path: stateFolder, config });
}

/** The value of `PROMPT_ACCESS`. Throws if the configuration is unreadable. */
export async function readPromptAccess(stateFolder: string, account: Account): Promise<unknown> {
  const { fields } = await readConfigOf(stateFolder, account);
  return settingAt(fields, PROMPT_ACCESS);
}

/** The setting that keeps OpenClaw from loading our plugin, if there is one. Throws if the configuration is unreadable. */
export async function findPluginSwitch(
  stateFolder: string,
  account: Account,
): Promise<{ setting: string; file: string } | undefined> {
  const { path, fields } = await readConfigOf(stateFolder, account);
  const setting = findSwitch(fields, OWN_PLUGIN);
  return setting === undefined ? undefined : { setting, file: path };
}

/** The setting that keeps a plugin from being loaded, if there is one. */
export function findSwitch({ plugins }: Fields, plugin: string): string | undefined {
  const { enabled, entries, allow, deny } = fieldsOf(plugins);
  const switches = {
    "plugins.enabled": enabled === false,
    [`plugins.entries.${plugin}.enabled`]: fieldsOf(fieldsOf(entries)[plugin]).enabled === false,
    "plugins.deny": listOf(deny).includes(plugin),
    "plugins.allow": listOf(allow).length > 0 && !listOf(allow).includes(plugin),
  };
  return Object.entries(switches).find(([, isOff]) => isOff)?.[0];
}
