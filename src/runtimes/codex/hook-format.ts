/** Where Codex's hooks are set, and what switches them off. */
import { fieldsOf } from "../../base/mod.ts";
import type { HookFormat } from "../../detection/analyser/mod.ts";
import { isFalse, managedFile, projectFiles, userFile } from "../shared/hook-settings.ts";

export const CODEX_HOOKS: HookFormat = {
  runtime: "codex",
  events: ["UserPromptSubmit", "PreToolUse", "PostToolUse"],
  callEvent: "PreToolUse",
  locate({ env, home, cwd }) {
    const folder = env.CODEX_HOME || `${home}/.codex`;
    return [
      userFile(folder, "hooks.json"),
      userFile(folder, "config.toml"),
      userFile(folder, ".env"),
      ...projectFiles(cwd, ".codex/hooks.json", ".codex/config.toml"),
      ...["hooks.json", "config.toml", "managed_config.toml", "requirements.toml"].map((name) =>
        managedFile(`/etc/codex/${name}`),
      ),
    ];
  },
  files: /\/\.codex\/(?:hooks\.json|config\.toml|\.env)$|^\/etc\/codex\/\w+\.(?:toml|json)$/i,
  entry: {
    layout: "grouped",
    commandFields: ["command"],
    harmlessFields: ["statusMessage"],
    timeout: { field: "timeout", defaultSeconds: 600 },
    failClosed: ["onFailure", "block"],
    acceptsFile: () => true,
  },
  switches: [
    { name: "features.hooks", isOff: isFalse },
    { name: "features.codex_hooks", isOff: isFalse },
    { name: "allow_managed_hooks_only", isOff: Boolean, managedOnly: true },
  ],
  findApproval(settings, { file, event, position }) {
    const states = fieldsOf(fieldsOf(settings.hooks).state);
    const place = ["", event.replace(/\B[A-Z]/g, "_$&").toLowerCase(), ...position].join(":");
    // Codex follows the links in CODEX_HOME, so the key may have another name for that folder.
    const isMoved = (name: string): boolean => !name.includes("/.codex/");
    const key = Object.keys(states).find(
      (name) => isMoved(file) && isMoved(name) && name.endsWith(`/hooks.json${place}`),
    );
    const { trusted_hash: hash, enabled } = fieldsOf(states[file + place] ?? states[key ?? ""]);
    return { hash: typeof hash === "string" ? hash : undefined, disabled: isFalse(enabled) };
  },
  launch: {
    programs: "codex",
    // The user's trust in a hook is kept in the file that this flag skips.
    skipFlags: "--ignore-user-config",
    folderVariables: "CODEX_HOME",
    settingsFlags: "-c --config",
    skipValues: { "--disable": /^(?:codex_)?hooks$/, "-c": /^hooks\.state\b/, "--config": /^hooks\.state\b/ },
  },
};
