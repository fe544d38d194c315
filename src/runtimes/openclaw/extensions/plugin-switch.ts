import { fieldsOf, listOf } from "../../../base/mod.ts";
import type { Account } from "../../reader.ts";
import { movedConfigs } from "../discovery/locations.ts";
import { readConfig } from "../state/config.ts";
import { OWN_PLUGIN } from "./own-plugin.ts";

/** The setting that keeps OpenClaw from loading our plugin, if there is one. Throws if the configuration is unreadable. */
export async function findPluginSwitch(
  stateFolder: string,
  { env, home }: Account,
): Promise<{ setting: string; file: string } | undefined> {
  const config = movedConfigs({ env, home }).find(({ path }) => path === stateFolder)?.config;
  const { path, fields } = await readConfig({ env, home, path: stateFolder, config });
  const { enabled, entries, allow, deny } = fieldsOf(fields.plugins);
  const switches = {
    "plugins.enabled": enabled === false,
    [`plugins.entries.${OWN_PLUGIN}.enabled`]: fieldsOf(fieldsOf(entries)[OWN_PLUGIN]).enabled === false,
    "plugins.deny": listOf(deny).includes(OWN_PLUGIN),
    "plugins.allow": listOf(allow).length > 0 && !listOf(allow).includes(OWN_PLUGIN),
  };
  const setting = Object.entries(switches).find(([, isOff]) => isOff)?.[0];
  return setting === undefined ? undefined : { setting, file: path };
}
