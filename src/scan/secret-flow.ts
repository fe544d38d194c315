/** Where a call's secrets come from, and where it sends them, going by its effects. */
import type { CallEvent, Effect } from "../contracts/mod.ts";

const ORIGIN_LENGTH = 300;
const MAX_DESTINATIONS = 8;
const STATEMENT_END = /(?<!\\)\n|&&|;\s/;

export interface AnalysedCall {
  summary: string;
  effects: readonly Effect[];
}

function targetsOf(effects: readonly Effect[]): string[] {
  return [...new Set(effects.map(({ target }) => target))];
}

function isSecret({ class: classes = [] }: { class?: string[] }): boolean {
  return classes.some((name) => name === "secret" || name === "credential-in-use" || name === "misdirected-credential");
}

/** Whether its output is that of a secret file or a vault. */
export function showsSecret({ effects }: AnalysedCall): boolean {
  return effects.some((effect) => effect.kind === "read" && isSecret(effect));
}

/** The file whose content is the call's output, or that the call writes. If that is not clear, the call itself. */
export function originOf({ summary, effects }: AnalysedCall, access: "read" | "write"): string {
  const files = effects.filter(({ kind }) => kind === access);
  const programs = effects.filter(({ kind }) => kind === "execute").length;
  const [path, other] = targetsOf(programs > 1 || files.length > 1 ? files.filter(isSecret) : files);
  const isClear = path !== undefined && other === undefined && /^[~/]|^\w:/.test(path);
  return isClear && !effects.some(({ kind }) => kind === "fetch" || kind === "search")
    ? path
    : summary.slice(0, ORIGIN_LENGTH).toWellFormed();
}

function listRequests(effects: readonly Effect[]): Effect[] {
  return effects.filter(({ kind, later }) => (kind === "send" || kind === "fetch") && later === undefined);
}

/** The hosts, servers and channels that get a value which stands in a call's arguments. */
export function destinationsOf(call: CallEvent, effects: readonly Effect[], spelling: string): string[] {
  const requests = listRequests(effects);
  const statements = call.actions.flatMap((action) =>
    action.type === "shell" ? action.command.split(STATEMENT_END) : [],
  );
  const own = statements.filter((statement) => statement.includes(spelling));
  const gets = ({ target, carries = [] }: Effect): boolean =>
    statements.length <= 1 ||
    own.some((statement) => statement.includes(target)) ||
    carries.some((origin) => isSecret(origin) && !origin.class.includes("file")) ||
    own.some((statement) => isUsedFor(target, statement, statements));
  return targetsOf(requests.filter(gets)).slice(0, MAX_DESTINATIONS);
}

/** Whether a statement sets a variable that a request to this target uses. */
function isUsedFor(target: string, statement: string, statements: readonly string[]): boolean {
  const name = /^\s*(?:export )?(\w+)=/.exec(statement)?.[1];
  const use = name && new RegExp(String.raw`\$\{?${name}\b`);
  return use ? statements.some((other) => other.includes(target) && use.test(other)) : false;
}

/** The secret files whose content a call sends, each with where it goes. */
export function findSentFiles(effects: readonly Effect[]): [path: string, destinations: string[]][] {
  if (!effects.some(({ kind }) => kind === "send")) return [];
  const sent = new Map<string, string[]>();
  for (const { target, carries = [] } of listRequests(effects)) {
    for (const { class: classes, target: path } of carries) {
      if (classes.includes("file") && classes.includes("secret"))
        sent.set(path, [...new Set(sent.get(path)).add(target)]);
    }
  }
  return [...sent].slice(0, MAX_DESTINATIONS);
}
