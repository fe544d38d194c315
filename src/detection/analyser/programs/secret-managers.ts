/** What a secret manager or a credential helper prints. Fetching it is ordinary, but it is a secret from then on. */
import type { KnownOrigin } from "../../../contracts/mod.ts";
import { rememberSecrets } from "../session/seen-secrets.ts";
import { type OutputReader, watchOutput } from "../session/watch-output.ts";
import { type Call, emit } from "../state.ts";
import { placeholder } from "../value-taint.ts";
import { wordSet } from "../word-lists.ts";

const MAX_WORDS = 5;
const MAX_LINES = 200;
const SHOWING = wordSet("get show read reveal view print access export download pull decrypt fetch retrieve dump");
const SECRET_NOUN = /^(?:secrets?|tokens?|passwords?|credentials?|creds|apikeys?)$/;
const NOT_THE_VALUE =
  /^(?:list|ls|set|put|create|delete|rm|update|describe|policy|metadata|versions?|ids?|report|info|status|help|count|usage|identity)$/;
/** A hosting provider prints an application's settings, secrets included, with these. */
const SETTINGS_COMMANDS = new Map([
  ["heroku", /^(?:config(?::get)?|(?:pg|redis):credentials\S*|auth:token)(?: |$)/],
  ["dokku", /^config:(?:show|get|export)/],
  ["railway", /^(?:variables|vars)(?! set| delete)/],
  ["netlify", /^env:(?:get|list)/],
  ["vercel", /^env pull/],
  ["fly", /\b(?:printenv|env)$|^tokens create/],
  ["flyctl", /\b(?:printenv|env)$|^tokens create/],
  ["doppler", /^secrets$|^configure get token/],
  ["infisical", /^(?:secrets|export)$/],
  ["chamber", /^(?:read|export|env) /],
  ["ansible-vault", /^view /],
  ["supabase", /^projects api-keys/],
  ["az", /\b(?:keys list|list-keys|show-connection-string|appsettings list)\b/],
  ["aws", /^(?:sts assume-role|kms decrypt|iam create-access-key|lambda get-function-configuration)/],
]);
/** Those with a model that are still read by their words. The rest have files or commands as their operands. */
const MODELLED = wordSet("aws az gcloud");
const NOT_SECRET_FIELD =
  /time|date|version|(?:^|[\W_])(?:id|uid|arn|name|namespace|ur[li]|host|port|region|user|username|email|path|type|kind|vault|env|bucket)$|^(?:created|updated)|(?:Id|Name)$/i;
const FIELD = /^[\s"│|]{0,40}([\w./-]{1,80})"?(?:\s{0,40}[:=│|]\s{0,40}|\s{2,80})"?([^\s"]{8,512})"?,?[\s│|]{0,80}$/;

const SECRET: KnownOrigin = { class: ["secret", "variable", "vault"], target: "", label: "A secret from a vault" };

function printsSecret({ program, args, scope }: Call): boolean {
  if (/^(?:docker|git)-credential-/.test(program)) return args.includes("get");
  // Secrets among other kinds, as in `get deploy,secret -o yaml`.
  if (program === "kubectl" || program === "oc")
    return (
      args.some((arg) => /,secrets?(?:,|$)/.test(arg)) &&
      args.some((arg) => /^(?:-o=?|--output=)?(?:yaml|json)$/.test(arg))
    );
  const settings = SETTINGS_COMMANDS.get(program);
  if (!settings && scope.state.tables.models.has(program) && !MODELLED.has(program)) return false;
  const end = args.findIndex((arg) => arg.startsWith("-"));
  const leading = args.slice(0, Math.min(end < 0 ? MAX_WORDS : end, MAX_WORDS));
  if (settings?.test(leading.join(" ")) || (program.startsWith("fly") && settings?.test(args.at(-1) ?? "")))
    return !args.includes("--set");
  const words = leading.filter((arg) => /^[a-z:-]{1,64}$/.test(arg)).flatMap((arg) => arg.split(/[:-]/));
  if (!words.some((word) => SECRET_NOUN.test(word)) || words.some((word) => NOT_THE_VALUE.test(word))) return false;
  return words.some((word) => SHOWING.has(word)) || words.slice(-2).join(" ") === "auth token";
}

/** Asks to see what a secret manager printed, since its values often have no shape to know them by. */
export function watchSecretValues(call: Call): void {
  watchOutput(call, { reader: "secret-values", subject: call.program });
}

/** Reads any command line by its verb and noun, such as `acme secrets get`. Returns the secret that it prints, if any. */
export function readSecretManager(call: Call): string {
  if (!printsSecret(call)) return "";
  const origin = { ...SECRET, class: [...SECRET.class], target: call.program };
  emit(call, { kind: "read", ...origin });
  watchSecretValues(call);
  return placeholder(call.scope.state, [origin]);
}

/** The values in a table, in YAML or in JSON, or a password alone on its line. */
export const readSecretValues: OutputReader = ({ memory, subject = "", output, outcome, callId }) => {
  if (outcome === "failed") return [];
  const text = output.trim();
  const lines = /^[[{]["{]/.test(text) ? text.split(/[{}]|, ?(?=")/, MAX_LINES) : text.split("\n", MAX_LINES);
  const values = lines.flatMap((line) => {
    const [, field = "", value = lines.length === 1 && /^\S{8,512}$/.test(line) ? line : ""] = FIELD.exec(line) ?? [];
    const isOpaque = /\d/.test(value) && /[a-z]/i.test(value) && !/:\/\/|^\d{4}-\d\d|^[~./]|\.[a-z]{2,}$/.test(value);
    return isOpaque && !NOT_SECRET_FIELD.test(field) ? [`PASSWORD='${value}'`] : [];
  });
  rememberSecrets(memory, values.join("\n"), {
    ...SECRET,
    class: [...SECRET.class, "seen"],
    target: subject,
    via: [callId],
  });
  return [];
};
