/** OpenClaw, which runs the guard in its own process, from a plugin. */
import { dirname } from "node:path";
import { messageOf, quoteIfNeeded, SecopsError } from "../../base/mod.ts";
import { findPluginSwitch, PROMPT_ACCESS, readPromptAccess } from "../../runtimes/mod.ts";
import { readGuardPolicy } from "../mod.ts";
import {
  CONSENT_FLAGS,
  grantPromptAccess,
  installPlugin,
  pluginStatus,
  uninstallPlugin,
} from "../openclaw-plugin/mod.ts";
import { hookArgv } from "./hook-command.ts";
import type { FileChange, GuardHost, HostContext, Inspection } from "./host.ts";

function stateFolderOf(pluginPath: string): string {
  return dirname(dirname(pluginPath));
}

export function pluginHost({ config, installation: recorded }: HostContext): GuardHost {
  /** The plugin in the state folder in use or, if there is none, in the one that it was installed into. */
  async function findPlugin(): ReturnType<typeof pluginStatus> {
    const active = await pluginStatus(config, {});
    const [path] = recorded?.files ?? [];
    if (active.state !== "absent" || path === undefined) return active;
    const earlier = await pluginStatus(config, { stateDir: stateFolderOf(path) });
    return earlier.state === "absent" ? active : earlier;
  }

  async function locationOf(path: string): Promise<{ stateDir?: string }> {
    return path === (await pluginStatus(config, {})).path ? {} : { stateDir: stateFolderOf(path) };
  }

  /** A `false` is the user's choice, and stays. What is left undone shows in `inspect`. */
  async function allowPrompts(path: string, dryRun: boolean): Promise<FileChange[]> {
    const isUnset = await readPromptAccess(stateFolderOf(path), config).then(
      (value) => value === undefined,
      () => false,
    );
    if (!isUnset || !(dryRun || (await grantPromptAccess(config, await locationOf(path))))) return [];
    return [{ file: path, change: "add", at: PROMPT_ACCESS, value: true }];
  }

  return {
    async readFlags() {
      const { installation } = await findPlugin();
      return installation && { ...installation.overrides, dataDir: installation.dataDir };
    },

    async install(flags, { dryRun, store }) {
      const { mode, severity, failClosed } = flags;
      const overrides = { mode, ...(severity && { severity }), ...(failClosed && { failClosed }) };
      const { state, path, installation } = await findPlugin();
      const result = { files: [path], argv: hookArgv("openclaw", { ...flags, dataDir: config.dataDir }) };
      if (state === "current" && Bun.deepEquals(installation?.overrides, overrides))
        return { ...result, changes: await allowPrompts(path, dryRun) };
      if (!dryRun) {
        const written = await installPlugin(config, { overrides, store, ...(await locationOf(path)) });
        if (!written.installed) {
          const byHand = `openclaw plugins install ${quoteIfNeeded(written.path)} ${CONSENT_FLAGS.join(" ")}`;
          throw new SecopsError(`Cannot find openclaw on the PATH. In a shell that has it, run: ${byHand}`);
        }
      }
      const changes: FileChange[] = [{ file: path, change: "add", at: "plugin", value: overrides }];
      if (installation) changes.unshift({ file: path, change: "remove", at: "plugin", value: installation.overrides });
      return { ...result, changes: [...changes, ...(await allowPrompts(path, dryRun))] };
    },

    async uninstall({ dryRun }) {
      const { state, path, installation } = await findPlugin();
      if (state === "absent") return [];
      if (!dryRun) await uninstallPlugin(config, await locationOf(path));
      return [{ file: path, change: "remove", at: "plugin", value: installation?.overrides ?? {} }];
    },

    async inspect() {
      const { state, path, installation } = await findPlugin();
      const inspection: Inspection = { files: state === "absent" ? [] : [path], problems: [], warnings: [] };
      const { problems } = inspection;
      if (state === "different") {
        problems.push({
          message: `The plugin in ${path} is from another release or installation of secops, or was edited`,
        });
      }
      if (!installation) return inspection;
      try {
        const off = await findPluginSwitch(stateFolderOf(path), config);
        if (off) {
          problems.push({
            message: `The plugin is switched off by ${off.setting} in ${off.file}`,
            fix: "Change that setting, and restart the gateway",
          });
          return inspection;
        }
        if ((await readPromptAccess(stateFolderOf(path), config)) !== true) {
          inspection.warnings.push({
            message: "The plugin does not see prompts, so it misses a secret that is typed or attached there",
            fix: `Run: openclaw config set ${PROMPT_ACCESS} true. If OpenClaw does not know that setting, upgrade it`,
          });
        }
      } catch (error) {
        inspection.warnings.push({
          message: `Cannot tell whether the plugin is switched on. ${messageOf(error)}`,
          fix: "Correct OpenClaw's configuration",
        });
      }
      const { dataDir, overrides } = installation;
      try {
        inspection.inForce = { ...readGuardPolicy(dataDir).settings, ...overrides, dataDir };
      } catch {
        problems.push({ message: `The plugin cannot read its policy in ${dataDir}` });
      }
      return inspection;
    },
  };
}
