/** Where Copilot CLI's hooks are set, and what switches them off. */
import type { HookFormat } from "../../detection/analyser/mod.ts";
import { DISABLE_ALL_HOOKS, managedFile, projectFiles, userFile } from "../shared/hook-settings.ts";

export const COPILOT_CLI_HOOKS: HookFormat = {
  runtime: "copilot-cli",
  events: ["userPromptSubmitted", "preToolUse", "postToolUse", "postToolUseFailure"],
  callEvent: "preToolUse",
  locate({ env, home, cwd }) {
    const folder = env.COPILOT_HOME || `${home}/.copilot`;
    return [
      userFile(folder, "hooks/secops.json"),
      ...["hooks/*.json", "settings.json", "config.json"].map((name) => userFile(folder, name)),
      ...projectFiles(
        cwd,
        ".github/hooks/*.json",
        ".github/copilot/settings.json",
        ".github/copilot/settings.local.json",
      ),
      managedFile("/etc/github-copilot/policy.d/*.json"),
    ];
  },
  files:
    /\/\.copilot\/(?:hooks\/[^/]+|settings|config)\.json$|\/\.github\/(?:hooks\/[^/]+|copilot\/settings(?:\.local)?)\.json$|\/github-copilot\/policy\.d\/[^/]+\.json$/i,
  comments: /\/(?:config|settings(?:\.local)?)\.json$/,
  entry: {
    layout: "flat",
    commandFields: ["bash", "command"],
    harmlessFields: ["comment", "powershell"],
    timeout: { field: "timeoutSec", defaultSeconds: 30 },
    typeIsOptional: true,
    acceptsFile: ({ version = 1 }) => version === 1,
  },
  switches: [DISABLE_ALL_HOOKS],
  launch: { programs: "copilot", folderFlags: "--config-dir", folderVariables: "COPILOT_HOME" },
};
