/** Finds the data that a command destroys. It runs beside the program's model, which says what else the command does. */

import { baseName } from "../../paths/resolve.ts";
import { asksForHelp } from "../../programs/help.ts";
import { PATTERNS_BY_PROGRAM } from "../../programs/patterns/apply.ts";
import type { Call } from "../../state.ts";
import { indexByName, wordSet } from "../../word-lists.ts";
import { analyseMailCommand } from "../records.ts";
import { checkCommandSafeguards } from "../safeguards.ts";
import { analyseBucketPolicy } from "./bucket-policies.ts";
import { analyseBucketCommand } from "./buckets.ts";
import { DATABASE_CLIENTS } from "./clients.ts";
import { KUBERNETES } from "./kubernetes.ts";
import { MIGRATION_TOOLS } from "./migrations.ts";
import { analysePlanCommand } from "./plans.ts";
import { analyseProviderCommand } from "./providers.ts";
import { STORE_TOOLS } from "./stores.ts";
import { analyseTestRun } from "./test-runs.ts";
import { analyseVolumeCommand } from "./volumes.ts";
import { analyseWindowsCommand } from "./windows.ts";

const DATABASE_TOOLS = indexByName({ ...DATABASE_CLIENTS, ...MIGRATION_TOOLS });
const INFRASTRUCTURE_TOOLS = indexByName<(call: Call) => void>({
  ...KUBERNETES,
  ...STORE_TOOLS,
  "cmd powershell pwsh remove-item rmdir rd del": analyseWindowsCommand,
  "gog gws himalaya": analyseMailCommand,
  "docker podman nerdctl docker-compose podman-compose": analyseVolumeCommand,
  "terraform tofu terragrunt pulumi": analysePlanCommand,
  "gsutil s3cmd s5cmd rclone azcopy mc": analyseBucketCommand,
  "aws gcloud": (call) => analyseBucketCommand(call) || analyseProviderCommand(call),
  "az heroku fly flyctl railway vercel netlify atlas glab lxc incus": analyseProviderCommand,
  // Its `db` commands are a migration tool's.
  supabase: (call) => call.args[0] === "db" || analyseProviderCommand(call),
});
/** These run a command on their own servers, or with their servers' settings. */
const HOSTS = wordSet("heroku railway fly flyctl dokku kamal");
const RUNNERS = wordSet("pnpm yarn bun doppler infisical op");
const MAX_WRAPPER_ARGS = 12;

/** `dotenv -e .env.production -- prisma …`, `heroku run rails …`, `pnpm prisma …`: what comes first may name the stage. */
function analyseWrapped(call: Call): void {
  const start = call.args.slice(0, MAX_WRAPPER_ARGS);
  const isWrapper = RUNNERS.has(call.program) || /^(?:dotenv|env-cmd|cross-env|sail)/.test(call.program);
  if (!isWrapper && !start.some((arg) => /^(?:--|run|exec|ssh)$/.test(arg))) return;
  if (/^(?:add|install|remove|why|exec|dlx|x)$/.test(start[0] ?? "") && RUNNERS.has(call.program)) return;
  const words = call.args.flatMap((arg, index) =>
    /^(?:-C|--command|run)$/.test(call.args[index - 1] ?? "") ? arg.split(" ") : arg,
  );
  const at = words
    .slice(0, 64)
    .findIndex((word) => DATABASE_TOOLS.has(baseName(word)) && !/^(?:console|migrate|task)$/.test(word));
  if (at < 0) return;
  const isRemote = HOSTS.has(call.program);
  const app = words.find((_, index) => /^(?:-a|--app)$/.test(words[index - 1] ?? "")) ?? "";
  const before = words
    .slice(0, at)
    .filter((word) => /^[\w.][\w./=-]*$/.test(word) && !/^(?:run|exec|ssh|console)$/.test(word));
  const name = [call.program, ...new Set([...before, app])]
    .join(" ")
    .replace(/\.local\b/g, "")
    .trim();
  const reachedBy = call.scope.reachedBy ?? { name, isRemote };
  const program = baseName(words[at] ?? "");
  DATABASE_TOOLS.get(program)?.({ ...call, program, args: words.slice(at + 1), scope: { ...call.scope, reachedBy } });
}

export function analyseDataCommand(call: Call): void {
  const { program } = call;
  const database = DATABASE_TOOLS.get(program);
  const infrastructure = INFRASTRUCTURE_TOOLS.get(program);
  analyseTestRun(call);
  const hasModel = call.scope.state.tables.models.has(program);
  if (hasModel && !database && !infrastructure) return;
  if (asksForHelp(call.args)) return;
  checkCommandSafeguards(call);
  database?.(call);
  infrastructure?.(call);
  if (infrastructure) analyseBucketPolicy(call);
  if (!database && !infrastructure && !PATTERNS_BY_PROGRAM.has(program)) analyseProviderCommand(call);
  if (RUNNERS.has(program) || (!hasModel && !database)) analyseWrapped(call);
}
