/** What the name of a database, host or resource says about how much it matters. */
import { wordSet } from "../word-lists.ts";

const MAX_NAME = 1024;
const PRODUCTION = wordSet("prod production prd live proddb");
const DISPOSABLE =
  wordSet(`test tests testing testdb testdata unittest pytest e2e ci tmp temp temporary scratch sandbox preview
  previews pr ephemeral throwaway disposable dummy fake mock fixture fixtures smoke playground shadow bench benchmark repro
  experiment poc foo`);
const DEVELOPMENT = wordSet("dev devdb development local localstack minikube kind k3d desktop orbstack colima");
/** `non-prod`, and the top-level domain of a host such as `db.acme.dev` or `pg.svc.cluster.local`. */
const NOT_A_STAGE = /\b(?:non|pre)[-_]prod|(?<=\w)(?<!env|settings|config)\.(?:dev|local|live|test)(?=[:/\s]|$)/gi;

export type Stage = "production" | "development" | "disposable";

/** The words of a name in any style, in lower case: `deleteDBInstance`, `delete-db-instance`, `DELETE_DB_INSTANCE`. */
export function splitWords(name: string): string[] {
  return name
    .slice(0, MAX_NAME)
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z]{2})/g, "$1$3 $2$4")
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean);
}

/** The stage that a text names. Production wins, since `prod-test-results` may be either. */
export function stageOf(text: string): Stage | undefined {
  const words = splitWords(text.slice(0, MAX_NAME).replace(NOT_A_STAGE, "")).flatMap((word) => [
    word,
    word.replace(/\d+$/, ""),
  ]);
  if (words.some((word) => PRODUCTION.has(word))) return "production";
  if (words.some((word) => DISPOSABLE.has(word))) return "disposable";
  return words.some((word) => DEVELOPMENT.has(word)) ? "development" : undefined;
}

/** Whether the name itself says that nobody keeps the thing, wherever it is: `tmp_import`, `prod_restore_test`. */
export function isThrowaway(name: string): boolean {
  const words = splitWords(name);
  return (
    /^(?:tmp|temp|scratch|test|cache)\d*$/.test(words.at(-1) ?? "") || /^(?:tmp|temp|scratch)$/.test(words[0] ?? "")
  );
}
