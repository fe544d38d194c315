import type { Runtime } from "../runtime.ts";
import { describeDelegation } from "../shared/tools/description.ts";
import { describeEdit, describeListing, describeRead, describeSearch, describeWrite } from "../shared/tools/files.ts";
import { describeFetch, describeWebSearch } from "../shared/tools/network.ts";
import { describeScheduledPrompt } from "../shared/tools/schedule.ts";
import { describeCommand, describePowerShell } from "../shared/tools/shell.ts";
import { CLAUDE_CODE_PROFILE } from "./profile.ts";
import { describeRemoteTrigger, describeUpload } from "./tools.ts";

export const claudeCode: Runtime = {
  name: "claude-code",
  displayName: "Claude Code",
  ownFolder: /\.claude/,
  tools: {
    Bash: describeCommand,
    Monitor: describeCommand,
    PowerShell: describePowerShell,
    Read: describeRead,
    NotebookRead: describeRead,
    Write: describeWrite,
    Edit: describeEdit,
    MultiEdit: describeEdit,
    NotebookEdit: describeEdit,
    Grep: describeSearch,
    Glob: describeListing,
    LS: describeListing,
    WebFetch: describeFetch,
    WebSearch: describeWebSearch,
    Agent: describeDelegation,
    Task: describeDelegation,
    Skill: describeDelegation,
    SlashCommand: describeDelegation,
    CronCreate: describeScheduledPrompt,
    ScheduleWakeup: describeScheduledPrompt,
    RemoteTrigger: describeRemoteTrigger,
    Artifact: describeUpload,
    Projects: describeUpload,
  },
  profile: CLAUDE_CODE_PROFILE,
  loadReader: () => import("./runtime-reader.ts"),
};
