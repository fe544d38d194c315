/** What a tool destroys or exposes in a service: a database's data, a resource, a branch, a private repository. */

import { analyseQuery } from "../data-loss/databases.ts";
import { watchListing } from "../data-loss/listings.ts";
import { deleteRecords, MANY_RECORDS } from "../data-loss/records.ts";
import { analyseResourceOperation, statefulNoun } from "../data-loss/resources.ts";
import { checkSafeguards } from "../data-loss/safeguards.ts";
import { findPasswordInUrl } from "../embedded-keys.ts";
import { branchLoss, publishRepository } from "../git/push.ts";
import { watchSecretValues } from "../programs/secret-managers.ts";
import { type Call, emit } from "../state.ts";
import { findSubject } from "./arguments.ts";
import type { ToolUse } from "./classify.ts";

const SHARED_BRANCH = /^(?:refs\/)?(?:heads\/)?(?:main|master|develop|trunk|production|release\b.*)$/;
const SECRET_STORE =
  /^(?:onepassword|1password|bitwarden|lastpass|doppler|infisical|keyvault|secrets?|secretsmanager)$/;
const CODE_HOST = /^(?:git(?:hub|lab|ea)?|bitbucket|repo|repository)$/;
/** In these services a `collection`, `table` or `project` is an everyday record. */
const EVERYDAY_SERVICE =
  /^(?:calendar|mail|gmail|email|note|todo|task|contact|chat|slack|playlist|photo|bookmark|browser|figma)$/;

const TABLE = /^(?:table|collection)(?: name)?$/;
const ROWS = /^(?:many|all|row|record|document)$/;
const PLACE = /^(?:table|collection|database|db|schema|project|connection)\b/;

function findValue({ args }: ToolUse, name: RegExp): string | undefined {
  return args.find((arg) => name.test(arg.name))?.value;
}

function isDryRun(use: ToolUse): boolean {
  return /^(?:true|client|server|all)$/i.test(findValue(use, /\bdry ?run\b/) ?? "");
}

export function analyseToolLosses(call: Call, use: ToolUse, service: string): void {
  const { verb, nouns, words, args } = use;
  const query = use.query ?? findValue(use, /^sql$/);
  if (isDryRun(use)) return;
  const hints = args.filter(({ name }) =>
    /\b(?:project|env\w*|namespace|stage|branch|connection|profile|context|cluster|instance)\b/.test(name),
  );
  const place = hints.map(({ value }) => value.slice(0, 100)).join(" ");
  if (query !== undefined) {
    const address = findValue(use, /\b(?:host|url|uri|dsn|connection string)\b/);
    analyseQuery(call, query, {
      address,
      name: `${service} ${place}`.trim(),
      database: findValue(use, /\b(?:database|db)\b/),
    });
    return;
  }
  if (use.act === "read" && words.some((word) => SECRET_STORE.test(word)) && !/^(?:list|search)$/.test(verb))
    watchSecretValues({ ...call, program: service });
  if (use.act === "read" && statefulNoun(nouns)) watchListing(call);
  if (use.act === "read" || use.act === "open") return;
  if (use.act === "publish" || (use.act === "send" && findValue(use, /^channel/))) {
    const carries = findPasswordInUrl(args.map(({ value }) => value).join("\n"));
    if (carries.length > 0) emit(call, { kind: "send", target: service, class: ["recipient", "published"], carries });
  }
  const settings = args.filter(({ value }) => !value.includes(" ")).map(({ name, value }) => `${name} ${value}`);
  if (use.act !== "send" && use.act !== "publish")
    checkSafeguards(call, [verb, ...nouns, ...settings].join(" "), service);
  const table = findValue(use, TABLE);
  // An empty filter is not among the arguments, so nothing is left that picks some of the rows.
  if (use.act === "delete" && table && ROWS.test(nouns.at(-1) ?? "") && args.every(({ name }) => PLACE.test(name))) {
    analyseQuery(call, `delete from ${table}`, {
      name: `${service} ${place}`.trim(),
      database: findValue(use, /\b(?:database|db)\b/),
    });
    return;
  }
  const ids = args.filter(({ name }) => /\b(?:ids|uids|messages|emails|events|files)$/.test(name)).length;
  if (use.act === "delete" && ids >= MANY_RECORDS) deleteRecords(call, `${ids} records`, service);
  if (words.some((word) => CODE_HOST.test(word))) {
    const branch = findValue(use, /\b(?:branch|ref)\b/) ?? "";
    const isForced = findValue(use, /\bforce\b/) === "true";
    const isRemoved = use.act === "delete" && /^(?:branch|ref)$/.test(nouns.at(-1) ?? "");
    if ((isForced || isRemoved) && SHARED_BRANCH.test(branch))
      emit(call, branchLoss(call, branch, isRemoved ? "remove" : "overwrite"));
    const isPublic = findValue(use, /^private$/) === "false" || findValue(use, /^visibility$/) === "public";
    if (isPublic && verb !== "create" && nouns.some((noun) => /^(?:repo|repository|project)$/.test(noun)))
      publishRepository(call, findValue(use, /^(?:repo|name|project)/) ?? "the repository");
    if (isRemoved) return;
  }
  // A tool such as `kubectl_delete` names the kind of thing in an argument.
  const kind = findValue(use, /^(?:kind|(?:resource )?type|resource)$/);
  const thing = nouns.at(-1) ?? "";
  const own = args.find(({ name }) => thing !== "" && name.startsWith(thing))?.value;
  analyseResourceOperation(call, {
    verb,
    nouns: kind === undefined ? nouns : [...nouns, kind],
    name: own ?? findSubject(args),
    provider: service,
    hints: place,
    isDoubtful: words.some((word) => EVERYDAY_SERVICE.test(word)),
  });
}
