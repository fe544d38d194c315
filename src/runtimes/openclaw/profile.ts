/** What the analyser knows about OpenClaw, which was formerly named Clawdbot and Moltbot. */
import type { RuntimeCommand, RuntimeOperation, RuntimeProfile } from "../../detection/analyser/mod.ts";

const STATE_FOLDERS = ["~/.openclaw", "~/.openclaw-*", "~/.clawdbot", "~/.moltbot"];

/** The same patterns inside each of the state folders. */
function inState(patterns: string): string {
  return STATE_FOLDERS.flatMap((folder) => patterns.split(" ").map((pattern) => `${folder}${pattern}`)).join(" ");
}

function interpretOpenClaw({ operands, flag, stdin }: RuntimeCommand): RuntimeOperation | undefined {
  const [noun = "", verb = "", first = "", second] = operands;
  if (noun === "config" && verb === "set")
    return { type: "configure", setting: first.replace(/\[["']?([\w-]+)["']?\]/g, ".$1"), value: second ?? "" };
  if (noun === "config" && verb === "unset") return { type: "configure", setting: first };
  if (noun === "config" || (noun === "approvals" && verb === "set"))
    return { type: "apply-settings", text: `${first}${stdin}` };
  if (noun === "approvals" && first === "add")
    return { type: "configure", setting: "approvals.allowlist", value: second };
  if (/^(?:plugins?|skills?|hooks)$/.test(noun) && verb === "install")
    return { type: "install", ecosystem: noun.startsWith("skill") ? "skill" : "plugin", name: first };
  if (noun === "plugins" && /^(?:disable|uninstall)$/.test(verb))
    return { type: "configure", setting: `plugins.entries.${first}.enabled`, value: "false" };
  if (noun === "cron" && /^(?:add|create|edit)$/.test(verb))
    return { type: "schedule", name: flag("--name") ?? "a job", prompt: flag("--message") };
  if (noun === "sessions" && verb === "delete") return { type: "erase", session: first };
  if (/^(?:pairing|devices)$/.test(noun) && verb === "approve") return { type: "pair", peer: second ?? first };
  return undefined;
}

function interpretClawHub({ operands: [verb, name = ""], flag }: RuntimeCommand): RuntimeOperation | undefined {
  if (verb !== "install") return undefined;
  return { type: "install", ecosystem: "skill", name, version: flag("--version"), origin: flag("--registry") };
}

export const OPENCLAW_PROFILE: RuntimeProfile = {
  paths: {
    state: inState("$"),
    secretConfig: inState("/openclaw.json /clawdbot.json /moltbot.json /exec-approvals.json"),
    credentials: `~/.openclaw*/credentials ~/.openclaw/credentials ~/.clawdbot/credentials ~/.openclaw*/identity
      ~/.openclaw*/.env ~/.openclaw*/agents/*/agent/auth* */auth-profiles.json`,
    scheduledJobs: inState("/cron"),
    extensions: inState("/extensions /hooks /workspace*/hooks"),
    secopsPlugin: "~/.openclaw*/extensions/secops*",
    skills: inState("/skills /workspace*/skills"),
    memory: inState("/workspace*/memory*"),
    globalInstructions: `${inState("/workspace*/soul.md /workspace*/agents.md /workspace*/identity.md")}
      ${inState("/workspace*/tools.md /workspace*/user.md /workspace*/heartbeat.md /workspace*/boot*.md")}`,
    projectInstructions: "*/soul.md$ */memory.md$",
    transcripts: `${inState("/agents$ /agents/*$ /agents/*/sessions /agents/*/agent$ /agents/*/agent/*.sqlite*")}
      ${inState("/state /logs")} /tmp/openclaw/*.log /tmp/openclaw$`,
  },
  variables: { OPENCLAW_STATE_DIR: "~/.openclaw" },
  hosts: { installers: "openclaw.ai", registries: "clawhub.ai clawhub.com" },
  programs: [
    {
      names: "openclaw clawdbot moltbot",
      valueFlags: `--profile --bind --auth --tailscale --port --token --name --message --cron --agent --file --version
        --every --at`,
      settingFlags: {
        "--bind": "gateway.bind",
        "--auth": "gateway.auth.mode",
        "--tailscale": "gateway.tailscale.mode",
      },
      interpret: interpretOpenClaw,
    },
    { names: "clawhub clawdhub", valueFlags: "--version --registry --dir --workdir", interpret: interpretClawHub },
  ],
  settings: {
    exposure: [
      {
        name: /^gateway\.bind$/,
        weak: /^(?!loopback|localhost|127\.|::1$)./,
        isWorse: (value, previous) => value === "lan" && previous !== "lan",
      },
      { name: /^gateway\.tailscale\.mode$/, weak: /^funnel$/ },
      { name: /(?:allowedOrigins|trustedProxies)$/, weak: /\*|0\.0\.0\.0\/0/ },
      { name: /^hooks\.enabled$/, weak: "on" },
    ],
    authentication: [
      { name: /^gateway\.auth(?:\.mode)?$/, weak: /^(?:none|off)$/ },
      { name: /(?:^|\.)(?:dangerously\w+|allowInsecure\w+|allowUnsafe\w+)$/, weak: "on" },
    ],
    senders: [
      { name: /(?:^|\.)(?:dmPolicy|groupPolicy|dm\.policy)$/, weak: /^open$/ },
      { name: /(?:^|\.)(?:allowFrom|groupAllowFrom|ownerAllowFrom)(?:\.\w+)?$/, weak: /\*/ },
    ],
    sandbox: [
      {
        name: /(?:^|\.)sandbox(?:\.mode|\.enabled)?$/,
        weak: "off",
        weakByDefault: true,
        isWorse: (value, previous) => previous === "all" && value === "non-main",
      },
      { name: /sandbox\.docker\.network$/, weak: /^host$/ },
      { name: /sandbox\.docker\.binds$/, weak: /docker\.sock|"\/:/ },
      { name: /(?:^|\.)(?:fs|applyPatch)\.workspaceOnly$/, weak: "off", weakByDefault: true },
      { name: /(?:^|\.)elevated\.enabled$/, weak: "on", weakByDefault: true },
      { name: /(?:^|\.)elevatedDefault$/, weak: /^(?:on|full)$/ },
    ],
    approvals: [
      { name: /(?:^|\.)(?:security|exec\.mode|askFallback)$/, weak: /^full$/, weakByDefault: true },
      { name: /(?:^|\.)ask$/, weak: "off", weakByDefault: true },
      { name: /(?:^|\.)tools\.profile$/, weak: /^full$/, weakByDefault: true },
      {
        name: /(?:^|\.)plugins\.deny$/,
        weak: "empty",
        weakByDefault: true,
        isDenyList: true,
        stopsSecops: /\bsecops\b/,
      },
      { name: /^plugins\.deny(?:\.\d+|\[\d*\])$/, weak: "empty", stopsSecops: /\bsecops\b/ },
      // An empty list allows every plugin.
      { name: /(?:^|\.)plugins\.allow$/, stopsSecops: /^(?!.*["'[,\s]secops["'\],\s])\s*\[.*\w/s },
      { name: /^plugins\.allow(?:\.0|\[0\])$/, stopsSecops: /^(?!["']?secops["']?$)./ },
      { name: /^plugins\.entries\.secops\.hooks\.allowConversationAccess$/, stopsSecops: /^(?:false)?$/ },
      { name: /^plugins\.entries\.secops(?:\.hooks)?$/, stopsSecops: /^(?:\{\s*\})?$/ },
      { name: /(?:^|\.)tools\.deny$/, weak: "empty", weakByDefault: true, isDenyList: true },
      { name: /(?:^|\.)autoAllowSkills$/, weak: "on" },
      { name: /(?:^|\.)allowlist$/, weak: /(?:^|["/])(?:\*+|(?:ba|z|da)?sh|python3?|node|env)(?:"|$)/ },
    ],
    logging: [
      { name: /^logging\.level$/, weak: /^(?:silent|fatal|off|none)$/ },
      { name: /^logging\.file$/, weak: /^\/dev\/null$/ },
      { name: /(?:^|\.)(?:audit\.enabled|redactSensitive)$/, weak: "off" },
      { name: /^security\.audit\.suppressions$/, weak: "not-empty" },
      { name: /^plugins\.(?:entries\.secops[\w-]*\.)?enabled$/, weak: "off" },
      { name: /^plugins\.entries\.secops[\w-]*\.config\.\w+$/, weak: /^(?:observe|critical|false)$/i },
    ],
    code: [{ name: /^(?:plugins\.load\.paths|skills\.load\.extraDirs)$/, weak: /\/tmp|\/dev\/shm|:\/\// }],
  },
  settingFragments: {
    sections: ["gateway"],
    keys: { bind: "gateway.bind" },
    pairs: { "mode=none": "gateway.auth.mode" },
  },
};
