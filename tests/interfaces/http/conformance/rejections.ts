import { expect, test } from "bun:test";
import type { ProblemCode } from "../../../../src/base/mod.ts";
import { ONTOLOGY_LIMITS } from "../../../../src/contracts/mod.ts";
import { batch, clientFor, entityPath, expectProblem, get, ONTOLOGY, post, type Target } from "./target.ts";

const { batchBytes } = ONTOLOGY_LIMITS;
/** A valid entity that is sent first in every bad batch, to show that nothing of the batch was applied. */
const VALID_ENTITY = { id: "asset:edge:never-applied", type: "asset" };
const LINK = { type: "FINDING_ON_ASSET", from: "finding:svc:a", to: VALID_ENTITY.id };
const second = (entity: object): object => ({
  entities: [VALID_ENTITY, { id: "pkg:npm:a", type: "package", ...entity }],
});
const version = (id: string): object => second({ id, type: "package_version" });
const link = (fields: object): object => ({ relationships: [LINK, { ...LINK, ...fields }] });

const BAD_BATCHES: [what: string, change: object, code: ProblemCode, path: string][] = [
  ["an unknown entity type", second({ type: "spaceship" }), "unknown_entity_type", "/entities/1/type"],
  ["an unknown relationship type", link({ type: "LIKES" }), "unknown_relationship_type", "/relationships/1/type"],
  ["a type that objects inherit", link({ type: "toString" }), "unknown_relationship_type", "/relationships/1/type"],
  ["an end of the wrong type", link({ to: "pkg:npm:a" }), "invalid_request", "/relationships/1/to"],
  ["another workspace", { workspace: "theirs" }, "workspace_out_of_scope", "/workspace"],
  ["an entity out of scope", second({ workspace: "theirs" }), "workspace_out_of_scope", "/entities/1/workspace"],
  ["a link out of scope", link({ workspace: "theirs" }), "workspace_out_of_scope", "/relationships/1/workspace"],
  ["an ID without a namespace", second({ id: "left-pad" }), "invalid_id", "/entities/1/id"],
  ["an end without a namespace", link({ from: "finding:a" }), "invalid_id", "/relationships/1/from"],
  ["a version key without a version", version("pkgver:npm:a"), "invalid_package_version", "/entities/1/id"],
  ["a range for a version", version("pkgver:npm:a@^1.0.0"), "invalid_package_version", "/entities/1/id"],
  ["an entity without an ID", second({ id: undefined }), "invalid_request", "/entities/1/id"],
  ["a confidence above 1", second({ confidence: 2 }), "invalid_request", "/entities/1/confidence"],
  ["a list that is none", { relationships: "none" }, "invalid_request", "/relationships"],
  ["another schema version", { schema_version: "svc.ontology.v9" }, "invalid_request", "/schema_version"],
  ["501 entities", { entities: Array(501).fill(VALID_ENTITY) }, "payload_too_large", "/entities"],
];

const BAD_BODIES: [what: string, body: string | Uint8Array][] = [
  ["nothing", ""],
  ["text", "entities"],
  ["JSON that is cut short", '{"entities": ['],
  ["a list", "[]"],
  ["null", "null"],
  ["invalid UTF-8", new Uint8Array([...Buffer.from('{"source":"'), 0xff, ...Buffer.from('"}')])],
  ["100,000 nested lists", `{"entities":${"[".repeat(100_000)}${"]".repeat(100_000)}}`],
  ["50,000 nested objects", `${'{"a":'.repeat(50_000)}1${"}".repeat(50_000)}`],
];

export function rejectionsSuite(target: () => Target): void {
  const validBody = (change: object = {}): string =>
    JSON.stringify({ ...batch(target()), entities: [VALID_ENTITY], ...change });
  const padded = (bytes: number, change?: object): string => validBody(change).padEnd(bytes);
  const expectNothingApplied = (): Promise<unknown> =>
    expectProblem(get(target(), entityPath(VALID_ENTITY.id)), "not_found");

  test.each(BAD_BATCHES)("%s: its code and path, and nothing applied", async (_, change, code, path) => {
    const before = await clientFor(target()).quality();
    await expectProblem(post(target(), validBody(change)), code, path);
    await expectNothingApplied();
    expect(await clientFor(target()).quality()).toEqual(before);
  });

  test.each(BAD_BODIES)("%s is malformed", async (_, body) => {
    await expectProblem(post(target(), body), "malformed_payload");
  });

  test("a body may have 1 MiB, and not a byte more", async () => {
    await expectProblem(post(target(), padded(batchBytes + 1)), "payload_too_large");
    await expectNothingApplied();
    expect((await post(target(), padded(batchBytes, { entities: [] }))).status).toBe(200);
  });

  test("a body that states no length is bounded too", async () => {
    const chunks = [validBody(), ...Array(20).fill(" ".repeat(64 * 1024))];
    const body = new ReadableStream({
      pull: (stream) => (chunks.length > 0 ? stream.enqueue(Buffer.from(chunks.shift())) : stream.close()),
    });
    await expectProblem(post(target(), body), "payload_too_large");
    await expectNothingApplied();
  });

  test("an unauthenticated request with an oversized body is rejected for its token", async () => {
    const sent = { method: "POST", body: padded(2 * batchBytes) };
    await expectProblem(fetch(`${target().url}${ONTOLOGY}/sync`, sent), "unauthenticated");
  });

  test("a byte order mark, and brackets in text, are accepted", async () => {
    const entity = { id: "asset:edge:brackets", type: "asset", name: `é\\"${"[{".repeat(100)}\\` };
    expect((await post(target(), `\ufeff${validBody({ entities: [entity] })}`)).status).toBe(200);
    expect((await clientFor(target()).entity(entity.id)).entity.name).toBe(entity.name);
  });
}
