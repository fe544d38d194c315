/** Any provider's command line, read as a verb, the nouns around it and a name. */
import { clip } from "../../limits.ts";
import { flagValue, hasFlag, type ParsedArgs, parseArgs } from "../../programs/args.ts";
import type { Call } from "../../state.ts";
import { wordSet } from "../../word-lists.ts";
import { runQuery } from "../databases.ts";
import { splitWords } from "../names.ts";
import {
  analyseResourceOperation,
  isCreatingVerb,
  isDestroyingVerb,
  isListingVerb,
  statefulNoun,
} from "../resources.ts";
import { isConfirmed, isDryRun, SCOPE_FLAGS, scopeHints } from "./flags.ts";

const MAX_WORDS = 6;
const MAX_ARGUMENTS = 256;
const NAME_FLAG = /^--(?:name|ids?|bucket|topic|[\w-]{1,40}-(?:name|ids?|identifier|arn|url))$/;
const OUTER_NAME_FLAG = /^--(?:endpoint-url|final-.*|project-id|account-name|server-name)$/;
const VALUE_FLAGS = `${SCOPE_FLAGS} -a -g -n -e -o -c -p --image --region --zone --location --output --format --query --token --confirm --command --sql --bootstrap-server`;
/** What a bare `destroy` or `delete` removes, for the programs where that holds state. */
const IMPLIED_NOUNS = new Map([
  ["cdk", "stack"],
  ["sam", "stack"],
  ["serverless", "stack"],
  ["sls", "stack"],
  ["sst", "stack"],
  ["amplify", "project"],
  ["railway", "project"],
  ["heroku", "app"],
  ["fly", "app"],
  ["flyctl", "app"],
  ["vercel", "project"],
  ["eb", "instance"],
  ["qm", "vm"],
  ["pct", "instance"],
  ["lxc", "instance"],
  ["incus", "instance"],
  ["bq", "dataset"],
  ["kafka-topics", "topic"],
  ["kafka-topics.sh", "topic"],
]);
const PROVIDER =
  /cloud|ctl$|-cli$|^(?:aws|az|oci|scw|openstack|vercel|netlify|firebase|supabase|wrangler|turso|pscale|neon|render|glab|rabbitmqadmin|influx)$/;
/** These manage things on a developer's own machine, or only packages and files. */
const LOCAL_TOOLS =
  wordSet(`kind k3d minikube vagrant multipass limactl colima orb awslocal localstack ddev lando dotnet xcrun simctl ng nx
  rustup ollama mamba micromamba jj hg svn dvc tox nox pytest jest vitest claude codex gemini test [ [[`);
/** A machine from one of these is a server, however the provider spells its command. */
const SERVER_NOUN = /^(?:instance|vm|droplet|linode|cluster)$/;

interface Operation {
  verb: string;
  nouns: string[];
  names: string[];
}

/** Finds `volumes delete NAME`, `delete volume NAME`, `delete-volume` and `volumes:delete NAME`. */
function findOperation(call: Call, { operands, flags }: ParsedArgs): Operation | undefined {
  const isVerb = (word: string): boolean => isDestroyingVerb(word) || isCreatingVerb(word) || isListingVerb(word);
  const implied = IMPLIED_NOUNS.get(call.program);
  for (const [index, operand] of operands.slice(0, MAX_WORDS).entries()) {
    if (!/^[a-z][\w:-]{0,63}$/i.test(operand)) break;
    const words = splitWords(operand);
    const at = words.findIndex(isVerb);
    const verb = words[at];
    if (operand === "run-instances") return { verb: "create", nouns: ["instance"], names: [] };
    if (/^(?:help|search|add|set|run|exec)$/.test(operand)) break;
    if (verb === undefined) continue;
    const before = [...operands.slice(0, index), ...words.slice(0, at)];
    const after = operands.slice(index + 1);
    if (at < words.length - 1) return { verb, nouns: [...before, ...words.slice(at + 1)], names: after };
    if (call.program === "az" && before.join() === "group") return { verb, nouns: ["resource group"], names: after };
    if (before.length > 0) return { verb, nouns: before, names: after };
    const isBareNoun = /^[a-z]+$/i.test(after[0] ?? "") || !implied;
    if (isBareNoun && statefulNoun(after.slice(0, 1)) && (after.length > 1 || flags.length > 0 || !implied))
      return { verb, nouns: after.slice(0, 1), names: after.slice(1) };
    return implied ? { verb, nouns: [implied], names: after } : undefined;
  }
  return implied && flags.some(([name]) => name === "--delete")
    ? { verb: "delete", nouns: [implied], names: [] }
    : undefined;
}

/** A provider's own way into its database: `heroku pg:psql -c`, `wrangler d1 execute --command`, `turso db shell`. */
function runHostedQuery(call: Call, args: ParsedArgs): void {
  const at = args.operands
    .slice(0, 3)
    .findIndex((word) => /^(?:pg:psql|psql|execute|execute-statement|shell|query|sql|connect)$/.test(word));
  if (at < 0) return;
  const rest = args.operands.slice(at + 1);
  const isLocal = hasFlag(args, "--local") || (call.program === "wrangler" && !hasFlag(args, "--remote"));
  runQuery(call, [flagValue(args, "-c --command --sql --query") ?? "", ...rest, call.stdin].join(";\n"), {
    location: isLocal ? "local" : "remote",
    database: rest.find((word) => /^[\w-]+$/.test(word)),
    hints: isLocal ? "scratch" : scopeHints(args, "-a"),
  });
}

function nameFromFlags({ flags }: ParsedArgs): string | undefined {
  const named = flags.find(([name, value]) => value !== "" && NAME_FLAG.test(name) && !OUTER_NAME_FLAG.test(name));
  return named?.[1] ?? flags.find(([name, value]) => value !== "" && /^(?:-n|-a|--app|--confirm)$/.test(name))?.[1];
}

/** Joins each flag that names something to its value, since such flags are too many to list. */
function joinNameFlags(args: readonly string[]): string[] {
  const takesNext = (index: number): boolean =>
    NAME_FLAG.test(args[index] ?? "") && !(args[index + 1] ?? "-").startsWith("-");
  return args.flatMap((arg, index) =>
    takesNext(index) ? `${arg}=${args[index + 1]}` : takesNext(index - 1) ? [] : arg,
  );
}

export function analyseProviderCommand(call: Call): void {
  if (LOCAL_TOOLS.has(call.program) || call.args.length === 0) return;
  const given = call.args
    .slice(0, MAX_ARGUMENTS)
    .filter((arg, index, all) => arg !== "--confirm" || !all[index + 1]?.startsWith("-"));
  const args = parseArgs(joinNameFlags(given), VALUE_FLAGS);
  const isProvider = PROVIDER.test(call.program) || IMPLIED_NOUNS.has(call.program);
  if (isProvider) runHostedQuery(call, args);
  const operation = findOperation(call, args);
  if (!operation || isDryRun(call.args) || hasFlag(args, "--local") || args.operands.at(-1) === "help") return;
  // One deployment can be made again from its commit.
  if (call.program === "vercel" && (hasFlag(args, "-s --safe") || /\.|^dpl_/.test(operation.names[0] ?? ""))) return;
  // `NAME/SNAPSHOT` leaves the instance.
  if (/^(?:lxc|incus)$/.test(call.program) && operation.names[0]?.includes("/") && operation.verb === "delete") return;
  const hints = `${scopeHints(args, "-a -g -e")} ${args.flags.map(([name]) => (name === "--prod" || name === "--production" ? "prod" : "")).join(" ")}`;
  const flagged = nameFromFlags(args);
  const names =
    flagged !== undefined && (call.program === "aws" || call.program === "az" || operation.names.length === 0)
      ? [flagged, ...operation.names.filter((name) => /^[a-z]+-[\da-f]+$/.test(name))]
      : operation.names;
  clip(call, call.args, MAX_ARGUMENTS, "a list of arguments");
  for (const name of names.length > 0 ? names : [undefined]) {
    analyseResourceOperation(call, {
      ...operation,
      name,
      hints: /localhost|127\.0\.0\.1/.test(call.args.join(" "))
        ? `${hints} local`
        : `${hints} ${names.length > 1 ? "" : operation.names.join(" ")}`,
      isDoubtful: !isProvider && !isConfirmed(call.args) && !SERVER_NOUN.test(statefulNoun(operation.nouns) ?? ""),
    });
  }
}
