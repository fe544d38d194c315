/** Sends a route one valid request and several invalid variants of it, and records each status and error code. */
import type { Facts, Lines, Words } from "../facts.ts";
import { isObject, shapeOf, textsAt, valuesAt } from "../shape.ts";
import { type Call, type Reply, send } from "./send.ts";

export interface Example extends Omit<Call, "body"> {
  body?: Record<string, unknown>;
  /** Named variants of the valid request. The fields of a `body` are added to its own. */
  variants?: Record<string, Partial<Omit<Example, "variants">>>;
  /** For a request that succeeds only once: makes a new record to act on, and says how the request names it. */
  prepare?(): Promise<Pick<Example, "id" | "body">>;
}

type Change = (good: Call) => Call;

export function outcomeOf({ status, json }: Reply): Words {
  if (status < 400) return [status];
  return [status, ...textsAt(json, "code"), ...textsAt(json, "errors.*.path").map((path) => `at=${path}`)];
}

function withFields(good: Call, fields: object | undefined): Call {
  return isObject(good.body) ? { ...good, body: { ...good.body, ...fields } } : good;
}

function* tokenMistakes({ role, body }: Call): Generator<[string, Change]> {
  yield ["no token", (good) => ({ ...good, role: undefined })];
  yield [
    "unknown token",
    (good) => ({ ...good, headers: { authorization: "Bearer example-unknown-token-of-nobody" } }),
  ];
  yield ["another role's token", (good) => ({ ...good, role: role === "read" ? "operator" : "read" })];
  if (body) yield ["no token and a bad body", (good) => ({ ...good, role: undefined, body: "[" })];
}

function* idMistakes({ id }: Call): Generator<[string, Change]> {
  if (id === undefined) return;
  // This ID is well formed, but does not exist.
  yield ["unknown ID", (good) => ({ ...good, id: good.id?.replace(/[\da-f](?=.{0,9}$)/gi, "9") })];
  yield ["malformed ID", (good) => ({ ...good, id: "no such thing" })];
  yield ["ID in lower case", (good) => ({ ...good, id: good.id?.toLowerCase() })];
}

function* queryMistakes({ query }: Call): Generator<[string, Change]> {
  if (!query) return;
  const only = (name: string, value: string | number): [string, Change] => [
    `?${name}=${value}`,
    (good) => ({ ...good, query: { [name]: value } }),
  ];
  yield only("unknown", 1);
  for (const [name, value] of Object.entries(query)) {
    const numbers = name === "limit" ? [0, 100, 101, -1, 1.5, ""] : [0, 1000];
    for (const other of ["nonsense", ...(typeof value === "number" ? numbers : [])]) yield only(name, other);
    if (/^[a-z_,]+$/.test(String(value))) yield only(name, String(value).toUpperCase().replaceAll("_", "-"));
  }
  if ("limit" in query) yield only("cursor", "nonsense");
}

function* bodyMistakes({ body }: Call): Generator<[string, Change]> {
  if (!isObject(body)) return;
  const texts = { "not JSON": "{", "an empty body": "", "a list": "[]", null: "null", "no fields": "{}" };
  for (const [name, text] of Object.entries(texts)) yield [name, (good) => ({ ...good, body: text })];
  yield ["an unknown field", (good) => withFields(good, { unknown: 1 })];
  for (const [name, value] of Object.entries(body)) {
    const others = { missing: undefined, null: null, "of the wrong type": typeof value === "number" ? "text" : 7 };
    const empty = typeof value === "string" ? { empty: "" } : {};
    for (const [what, other] of Object.entries({ ...others, ...empty })) {
      yield [`${name} ${what}`, (good) => withFields(good, { [name]: other })];
    }
  }
}

/** Checks that, with one item per page, the second page holds the second item of a longer page. */
async function paging(url: string, good: Call): Promise<Lines> {
  const page = async (query: Call["query"]): Promise<unknown> => (await send(url, { ...good, query })).json;
  const [cursor] = valuesAt(await page({ limit: 1 }), "next_cursor");
  if (typeof cursor !== "string") return {};
  const [next, both] = [await page({ limit: 1, cursor }), await page({ limit: 2 })];
  const idOf = (item: unknown): unknown => (isObject(item) ? (item.id ?? item.name ?? item) : item);
  const seconds = Object.keys(isObject(next) ? next : {}).filter((key) => {
    const [first, second] = [valuesAt(next, `${key}.0`), valuesAt(both, `${key}.1`)];
    return first.length > 0 && Bun.deepEquals(first.map(idOf), second.map(idOf));
  });
  return { "the next page continues": seconds };
}

export async function probe(facts: Facts, server: { name: string; url: string }, example: Example): Promise<void> {
  const { variants = {}, prepare, ...written } = example;
  async function fresh(): Promise<Call> {
    const { id = written.id, body } = (await prepare?.()) ?? {};
    return withFields({ ...written, id }, body);
  }
  const subject = `${server.name} ${example.route}`;
  let good = await fresh();
  const reply = await send(server.url, good);
  if (reply.status !== 200) throw new Error(`${subject}: a good request got ${reply.status}: ${reply.text}`);
  facts.add(subject, shapeOf(reply.json));
  if (example.query && "limit" in example.query) facts.add(subject, await paging(server.url, good));

  const named = Object.entries(variants).map(([name, { body, ...rest }]): [string, Change] => [
    name,
    (call) => withFields({ ...call, ...rest }, body),
  ]);
  const mistakes = [tokenMistakes, idMistakes, queryMistakes, bodyMistakes].flatMap((make) => [...make(good)]);
  let isUsed = true;
  for (const [name, change] of [...mistakes, ...named]) {
    if (isUsed) good = await fresh();
    const answer = await send(server.url, change(good));
    facts.add(subject, { [name]: outcomeOf(answer) });
    isUsed = answer.status < 400;
  }
}
