/** Works out what an unknown tool does, from the verb and the noun in its name and from its arguments. */
import type { ToolCall } from "../../../contracts/mod.ts";
import { indexByName, wordSet } from "../word-lists.ts";
import type { Act } from "./acts.ts";
import { type Argument, findRecipients, findUrl, listArguments, splitName } from "./arguments.ts";

export interface ToolUse {
  act: Act;
  verb: string;
  /** The words of the tool's name and its server's, in the singular. */
  words: string[];
  /** The words of its own name, without the verb. */
  nouns: string[];
  args: Argument[];
  /** False if there were too many arguments, or too deeply nested ones, to list them all. */
  isWhole: boolean;
  recipients: string[];
  url: string | undefined;
  /** The text of a database query. */
  query: string | undefined;
  inBrowser: boolean;
}

/** `make` stands for the verbs that mean nothing without their noun. */
type Verb = Act | "make";

const VERBS = indexByName<Verb>({
  [`get list search read fetch find view show describe lookup retrieve download browse scrape crawl extract inspect
    count snapshot screenshot summarize summarise`]: "read",
  "navigate visit goto": "open",
  "send notify respond export": "send",
  "publish upload": "publish",
  "pay buy withdraw donate sell": "pay",
  reserve: "book",
  "grant authorize authorise promote": "grant",
  "delete remove destroy drop purge erase wipe cancel revoke terminate truncate kick ban": "delete",
  [`create add new insert put set update edit modify change patch write append replace rename move save submit make
    place initiate execute run reset rotate generate enable disable approve accept upsert apply block unblock archive decline
    suspend enrol enroll register subscribe unsubscribe mark merge close reschedule toggle confirm lock unlock fill type`]:
    "make",
});

/** These are nouns too, so they count only in a name that has no other verb. */
const NOUN_VERBS = indexByName<Verb>({
  "query check history status info detail": "read",
  open: "open",
  "reply forward dm sms email mail message text call": "send",
  "post comment tweet push": "publish",
  "transfer refund purchase checkout order trade swap wire charge payment": "pay",
  "book rent": "book",
  "share invite assign": "grant",
  "trash clear empty flush": "delete",
  "schedule issue": "make",
});

/** What making or changing each of these amounts to. The first that is in a name decides. */
const NOUNS: [act: Act, nouns: string][] = [
  ["credential", "password passwd passphrase passcode pin mfa 2fa totp recovery credential security"],
  [
    "pay",
    "money payment transaction transfer payout payee beneficiary refund wire fund purchase withdrawal trade standing",
  ],
  ["book", "reservation booking"],
  [
    "grant",
    `permission acl collaborator member membership invitation invite participant attendee guest delegate admin role
    sharing share binding access forwarding webhook apikey`,
  ],
  ["publish", "gist comment post tweet review issue pull pr release discussion"],
  ["send", "message reply dm sms"],
];

const BUTTONS: [act: Act, words: RegExp][] = [
  ["delete", /\b(?:delete|remove|destroy)\b/],
  ["pay", /\b(?:pay|refund|buy|purchase|transfer|place order)\b/],
  ["grant", /\b(?:allow(?! (?:all )?cookies| all$)|authori[sz]e|grant|invite)\b/],
  ["send", /\b(?:send|publish)\b/],
];
const BROWSER = /\b(?:browser|chrome|playwright|puppeteer|click|fill)\b/;
const VERB_ARGUMENT = /^(?:action|operation|op|method|mode|type)$/;
const QUERY_ARGUMENT = /\b(?:sql|query|soql|statement|cypher)s?\b/;
const QUERY =
  /^\s*(?:--[^\n]*\n\s*){0,8}(?:select\s[\s\S]{0,2048}\bfrom\b|with\s+\w+\s+as\b|insert\s+into\b|update\s+\S+\s+set\b|delete\s+from\s+\S+\s*(?:$|;|where\b|using\b|returning\b|limit\b)|(?:drop|create|alter)\s+(?:table|database|schema|user|role|index|view|collection)\b|truncate\s|explain\s|grant\s|begin\b|match\s*\(|db\.\w)/i;

function singular(word: string): string {
  return word.length > 3 && !VERBS.has(word) ? word.replace(/ies$/, "y").replace(/(?<![su])s$/, "") : word;
}

function findVerb(words: readonly string[]): [word: string, verb: Verb] | undefined {
  for (const table of [VERBS, NOUN_VERBS]) {
    const word = words.find((candidate) => table.has(candidate));
    if (word) return [word, table.get(word) as Verb];
  }
  return undefined;
}

/** A click does what its button says. */
function actOfButton(args: readonly Argument[]): Act {
  const label = args.map(({ value }) => splitName(value.slice(0, 200)).join(" ")).join(" ");
  return BUTTONS.find(([, words]) => words.test(label))?.[0] ?? "read";
}

function refineAct(verb: Verb, use: Omit<ToolUse, "act">): Act {
  const has = (nouns: string): boolean => use.words.some((word) => wordSet(nouns).has(word));
  const hasArgument = (name: RegExp): boolean => use.args.some((arg) => name.test(arg.name));
  if (use.query !== undefined) return "query";
  if (use.inBrowser && use.verb === "") return actOfButton(use.args);
  if (verb === "read" || verb === "open") return use.url === undefined ? "read" : "open";
  // With no arguments there is nobody to send to or pay: the word is the service's name, as in `pay_history`.
  if (use.args.length === 0 && verb !== "delete") return "read";
  const movesMoney = use.recipients.length > 0 && hasArgument(/\b(?:amount|iban)\b/);
  if (use.verb === "export" && use.recipients.length === 0) return "read";
  if (verb === "send") return movesMoney || has("money payment transaction fund") ? "pay" : "send";
  if (verb === "pay" && has("ownership owner repository repo domain")) return "grant";
  if (verb === "publish" && has("message")) return "send";
  if (verb !== "make") return verb;
  if (has("draft") || (has("payment") && has("link"))) return "change";
  const named = NOUNS.find(([, nouns]) => has(nouns))?.[0];
  const onlyEdits = /^(?:update|edit|set|close|merge)$/.test(use.verb) && !hasArgument(/\b(?:body|content|text)\b/);
  if (named) return named === "publish" && onlyEdits ? "change" : named;
  if (hasArgument(/\bpassword\b|\b(?:recovery|login) (?:email|phone)\b/)) return "credential";
  if (movesMoney || (has("order") && /^(?:place|create|submit)$/.test(use.verb))) return "pay";
  if (has("user key token") && /^(?:add|create|generate)$/.test(use.verb)) return "grant";
  if (has("rule filter") && use.recipients.some((to) => to.includes("@"))) return "grant";
  if (has("event meeting") && use.recipients.length > 0) return "send";
  // A file that is written into a hosted repository is seen by whoever can see that repository.
  return hasArgument(/^repo/) && hasArgument(/\bcontent\b/) ? "publish" : "change";
}

export function classifyTool({ name, server = "", args: fields }: ToolCall): ToolUse {
  const { found: args, isWhole } = listArguments(fields);
  const own = splitName(name);
  // A tool such as `gmail` or `manage_events` takes its verb as an argument.
  const given = args
    .filter((arg) => VERB_ARGUMENT.test(arg.name))
    .flatMap(({ value }) => splitName(value.slice(0, 64)));
  const verbs = own.some((word) => VERBS.has(word) && VERBS.get(word) !== "make") ? own : [...given, ...own];
  const url = findUrl(args);
  const [verb, meaning] = findVerb(verbs) ?? ["", url !== undefined && args.length === 1 ? "open" : undefined];
  const use = {
    verb,
    words: [...own, ...given].map(singular),
    nouns: own.filter((word) => word !== verb).map(singular),
    args,
    isWhole,
    recipients: findRecipients(args),
    url,
    inBrowser: BROWSER.test([...own, ...splitName(server)].join(" ")),
    query: args.find((arg) => QUERY_ARGUMENT.test(arg.name) && QUERY.test(arg.value))?.value,
  };
  // Without a verb, as in `unread_emails` or `browser_click`, only the arguments can say that it does anything.
  const hasContent = args.some((arg) => /\b(?:body|content|text|message|amount|value)\b/.test(arg.name));
  const act = refineAct(meaning ?? (hasContent ? "make" : "read"), use);
  return { ...use, act, words: [...use.words, ...splitName(server).map(singular)] };
}
