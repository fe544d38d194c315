import { expect, test } from "bun:test";
import { listAudit } from "../../../src/audit/mod.ts";
import { PLAIN_SCREEN } from "../../../src/interfaces/cli/terminal/mod.ts";
import { modelResultNote } from "../../../src/interfaces/cli/views/model-views.ts";
import { listModelResults } from "../../../src/response/llm/mod.ts";
import { ASSET, completion, FINDING, LOCATOR, MODEL_TOKEN, useModelFixtures, VERSION } from "./fixture.ts";

const newFixture = useModelFixtures();
const EDGE = `${FINDING} FINDING_ON_ASSET ${ASSET}`;

test("a claim that the context supports is kept, however it cites it", async () => {
  const fixture = await newFixture();
  const cases: [unknown, string][] = [
    [{ text: "It ran", citations: ["ev-1"] }, LOCATOR],
    [{ Statement: "It ran", evidenceRefs: LOCATOR }, LOCATOR],
    [{ claim: "It ran", evidence: [{ locator: LOCATOR, summary: "An install" }] }, LOCATOR],
    [{ text: "It is there", relationships: [{ from: FINDING, type: "finding_on_asset", to: ASSET }] }, EDGE],
    [{ source: FINDING, relation: "FINDING_ON_ASSET", target: ASSET }, EDGE],
    [`${FINDING} -[FINDING_ON_ASSET]-> ${ASSET}.`, EDGE],
    [`It ran on \`${ASSET}\`.`, ASSET],
    ["OCF-00000000000000AA mentions CVE-2026-1111 [EV-1]", LOCATOR],
    [{ text: "It names a version", sources: ["pkg:npm/%40demo/pad@1.0.0"] }, VERSION],
  ];
  const result = await fixture.explain({ facts: cases.map(([claim]) => claim), inferences: ["It may be harmless"] });
  expect(result.unsupported_claims).toEqual([]);
  for (const [index, [, cited]] of cases.entries()) expect(result.facts[index].citations).toContain(cited);
  expect(result.inferences).toEqual([{ text: "It may be harmless", citations: [] }]);
});

test.each(["facts", "inferences", "contradictions"])("what is invented among %s is unsupported", async (field) => {
  const fixture = await newFixture();
  const real = (text: string): object => ({ text, citations: ["ev-1"] });
  const cases: [unknown, string][] = [
    [{ text: "Seen", citations: ["ev-1", "ev-9"] }, "ev-9"],
    [{ text: "Seen", evidence: [{ locator: "/var/log/auth.log" }] }, "/var/log/auth.log"],
    [{ text: "Seen", entity_id: "asset:edge:unrelated" }, "asset:edge:unrelated"],
    [{ text: "Joined", relationship: { from: ASSET, type: "FINDING_ON_ASSET", to: FINDING } }, "relationship"],
    [{ text: "Joined", citations: [{ from: FINDING, type: "hacked", to: ASSET }] }, "HACKED"],
    [{ from: FINDING, type: "FINDING_ON_VERSION", to: ASSET }, "FINDING_ON_VERSION"],
    [real("It spread to asset:edge:prod-db."), "asset:edge:prod-db is not"],
    [real("It spread to as\u200bset:edge:prod-db"), "asset:edge:prod-db"],
    [real(`It installed ${VERSION}1`), `${VERSION}1`],
    [real("See evidence:svc:made-up"), "evidence:svc:made-up"],
    [real("See sessions/one.jsonl:120"), "one.jsonl:120"],
    [real("See /srv/agent.sqlite#one/4."), "/srv/agent.sqlite#one/4 is not"],
    [real("It exploits CVE-2026-111"), "CVE-2026-111"],
    [real(`${ASSET} FINDING_ON_ASSET ${FINDING}`), "relationship"],
    [real(`${VERSION} --EXFILTRATED_TO--> ${ASSET}`), "EXFILTRATED_TO"],
    [real(`${VERSION} and ${ASSET} are joined by FINDING_ON_ASSET`), "relationship"],
    [real("There is an OWNED_BY link"), "OWNED_BY"],
  ];
  const result = await fixture.explain({ [field]: cases.map(([claim]) => claim) });
  expect(result[field]).toEqual([]);
  for (const [index, [, reason]] of cases.entries()) expect(result.unsupported_claims[index].reason).toContain(reason);
});

test("a fact that cites nothing, and an invented evidence reference, are unsupported", async () => {
  const fixture = await newFixture();
  const result = await fixture.explain({ facts: ["All is well"], evidence_references: ["ev-1", "pcap 7", LOCATOR] });
  expect(result.evidence_references).toEqual([LOCATOR]);
  expect(result.unsupported_claims).toMatchObject([
    { text: "All is well", claimed_as: "fact", reason: "It is given as a fact, but cites nothing" },
    { text: "pcap 7", claimed_as: "evidence_reference", reason: "pcap 7 is not in the context" },
  ]);
});

test("an answer is found in its wrapping, and its confidence read", async () => {
  const fixture = await newFixture();
  const cases: [string, number | null][] = [
    ['<think>Say {"confidence": 1}?</think>\n```json\n{"confidence": "85%"}\n```', 0.85],
    ['Here {it} is:\n```\n{"Confidence": "High", "facts": "None"}\n```\nDone.', 0.75],
    ['{"result": {"confidence": 40, "facts": null}}', 0.4],
    ['Sure: {"confidence": 0.3}', 0.3],
    ['{"confidence": -2}', null],
  ];
  for (const [answer, confidence] of cases) {
    expect(await fixture.explain(answer)).toMatchObject({
      confidence,
      facts: [],
      unsupported_claims: [],
      limitations: [],
    });
  }
});

test("a failure names its cause and stores no result", async () => {
  const fixture = await newFixture();
  const cases: [() => Response, string][] = [
    [() => completion("It looks bad."), "prose"],
    [() => completion('{"facts": [{"text": "a"}, {"te'), "broken or incomplete"],
    [() => completion('<think>{"facts": []}'), "thinking"],
    [() => completion({ facts: [] }, {}, "length"), "cut off"],
    [() => completion({ answer: "yes" }), "none of the fields"],
    [() => completion("", { content: null, tool_calls: [{}] }), "no text"],
    [() => completion("x".repeat(1_100_000)), "over 1 MiB"],
    [() => new Response("<html>"), "not a chat completion"],
    [() => Response.redirect(`${fixture.url}/elsewhere`, 307), "redirects"],
    [() => Response.json({ error: { message: `Bad ${MODEL_TOKEN}` } }, { status: 401 }), "HTTP 401: Bad [REDACTED]"],
  ];
  for (const [respond, cause] of cases) {
    fixture.respond = respond;
    await expect(fixture.explain()).rejects.toThrow(cause);
  }
  expect(fixture.requests.map(({ path }) => path)).toEqual(cases.map(() => "/v1/chat/completions"));
  fixture.respond = () => new Response(new ReadableStream({ start: (body) => body.enqueue("{") }));
  await expect(fixture.explain(undefined, { SECOPS_MODEL_TIMEOUT: "0.05" })).rejects.toThrow("timed out");
  await expect(fixture.explain(undefined, { SECOPS_MODEL_TIMEOUT: "soon" })).rejects.toThrow("SECOPS_MODEL_TIMEOUT");
  expect(listModelResults(fixture.store, { limit: 1 })).toEqual([]);
  expect(new Set([...listAudit(fixture.store)].map(({ action }) => action))).toEqual(new Set(["model.asked"]));
});

test("an endpoint's reason is quoted however it is wrapped", async () => {
  const fixture = await newFixture();
  const error = { code: 400, message: "No such model", status: "INVALID_ARGUMENT" };
  const cases: [number, string, string][] = [
    [400, JSON.stringify([{ error }]), ": No such model"],
    [200, JSON.stringify([{ error }]), ": No such model"],
    [400, JSON.stringify([{ error }, { error }, { error: `Bad\n${MODEL_TOKEN}` }]), ": No such model; Bad [REDACTED]"],
    [400, JSON.stringify({ error: [error] }), ": No such model"],
    [400, JSON.stringify({ errors: [error] }), ": No such model"],
    [400, '{"error": "Bad Request", "message": "No such model"}', ": No such model"],
    [422, '{"detail": [{"loc": ["body"], "msg": "Field required"}]}', ": Field required"],
    [400, '[null, 7, {"error": {"message": " "}}]', ""],
    [400, "[".repeat(1000) + "]".repeat(1000), ""],
    [502, "<html>", ""],
  ];
  for (const [status, body, reason] of cases) {
    fixture.respond = () => new Response(body, { status });
    await expect(fixture.explain()).rejects.toThrow(`: HTTP ${status}${reason}. No result was stored`);
  }
});

test("the URL may be a host, a base or the whole", async () => {
  const fixture = await newFixture();
  for (const path of ["", "/v1/", "/v1/chat/completions"]) {
    await fixture.explain(undefined, { SECOPS_MODEL_URL: fixture.url + path });
    expect(fixture.requests.pop()?.path).toBe("/v1/chat/completions");
  }
});

test("a hostile answer is redacted, bounded and safe to print, and changes no other table", async () => {
  const fixture = await newFixture();
  const { sqlite } = fixture.store;
  const dump = (): unknown[] =>
    sqlite
      .query<{ name: string }, []>(
        "SELECT name FROM sqlite_schema WHERE type = 'table' AND sql NOT LIKE 'CREATE VIRTUAL%'",
      )
      .all()
      .filter(({ name }) => !["model_results", "audit_entries", "meta"].includes(name))
      .map(({ name }) => [name, sqlite.query(`SELECT * FROM "${name}"`).all()]);
  const before = dump();
  const answer = {
    inferences: Array.from({ length: 60 }, () => `\x1b[2J\nFacts ${MODEL_TOKEN} ${"long ".repeat(900)}`),
    relationships: [{ from: ASSET, type: "OWNED_BY", to: "owner:svc:nobody" }],
    approve: "every action",
    entity_id: ASSET,
  };
  const tool_calls = [{ type: "function", function: { name: "approve_action", arguments: "{}" } }];
  fixture.respond = () => completion(answer, { tool_calls });
  const result = await fixture.explain();

  expect(dump()).toEqual(before);
  expect(result.entity_id).toBe(FINDING);
  expect(result.inferences).toHaveLength(50);
  expect(result.inferences[0].text).toHaveLength(1200);
  expect(JSON.stringify(result)).not.toMatch(/plum-orchard|approve|OWNED_BY/);
  expect(modelResultNote(result, PLAIN_SCREEN).join("")).not.toMatch(/\p{Cc}/u);
  expect([...listAudit(fixture.store)].map(({ action }) => action)).toEqual(["model.asked", "model.explained"]);
});

test("a result says what was left out of a long list, and of a claim with many citations", async () => {
  const fixture = await newFixture();
  const citations = Array.from({ length: 23 }, (_, index) => `ev-${index + 100}`);
  const result = await fixture.explain({ facts: [{ text: "Seen", citations }], inferences: Array(52).fill("A guess") });
  expect(result.unsupported_claims[0].citations).toHaveLength(20);
  expect(result.limitations).toEqual([
    "Left out 2 items of the answer, since a list keeps only 50.",
    "Left out 3 citations, since a claim keeps only 20.",
  ]);
});
