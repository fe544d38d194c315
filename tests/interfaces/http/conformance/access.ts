import { expect, test } from "bun:test";
import { ROLES } from "../../../../src/base/http/mod.ts";
import { CONTROL } from "./control.ts";
import { operationsAt, schemaViolations } from "./document.ts";
import { batch, clientFor, expectProblem, get, ONTOLOGY, type Target } from "./target.ts";

const ROUTES = [
  `GET ${ONTOLOGY}/search read`,
  `GET ${ONTOLOGY}/entities/{id} read`,
  `GET ${ONTOLOGY}/entities/{id}/neighbors read`,
  `GET ${ONTOLOGY}/entities/{id}/timeline read`,
  `GET ${ONTOLOGY}/entities/{id}/lineage read`,
  `GET ${ONTOLOGY}/entities/{id}/risk intelligence`,
  `GET ${ONTOLOGY}/quality read`,
  `POST ${ONTOLOGY}/sync bridge`,
  ...["heartbeats", "snapshots", "commands/claim", "commands/{id}/renew", "commands/{id}/report"].map(
    (path) => `POST ${CONTROL}/${path} bridge`,
  ),
  ...["status", "commands", "commands/{id}"].map((path) => `GET ${CONTROL}/${path} read`),
  ...["commands", "commands/{id}/cancel", "renames"].map((path) => `POST ${CONTROL}/${path} operator`),
  "GET /healthz open",
  "GET /api/v1/openapi.json open",
];

/** The OTLP routes have a token and errors of their own, and their own tests. */
async function apiOperationsAt(url: string): ReturnType<typeof operationsAt> {
  return (await operationsAt(url)).filter(({ path }) => !path.startsWith("/v1/"));
}

export function accessSuite(target: () => Target): void {
  test("the document lists every route with its token, its ID and its problems", async () => {
    const operations = await apiOperationsAt(target().url);
    const listed = operations.map(({ method, path, role }) => `${method} ${path} ${role ?? "open"}`);
    expect(listed).toEqual(expect.arrayContaining(ROUTES));
    for (const { path, parameters, responses } of operations.filter(({ role }) => role)) {
      expect(parameters?.some((parameter) => parameter.in === "path")).toBe(path.includes("{id}"));
      for (const status of [401, 403, 429, 503]) {
        expect(Object.keys(responses[status]?.content ?? {})).toEqual(["application/problem+json"]);
      }
    }
  });

  test("every route takes its own token and no other, before it looks at anything else", async () => {
    const { url, tokens } = target();
    for (const { method, path, role, responses } of await apiOperationsAt(url)) {
      if (!role) continue;
      const send = (authorization?: string): Promise<Response> =>
        fetch(`${url}${path.replace("{id}", "%zz")}?limit=none`, {
          method,
          headers: authorization ? { authorization } : {},
          body: method === "GET" ? undefined : "{",
        });
      const own = tokens[role];
      for (const shown of [undefined, own, `Basic ${own}`, `Bearer ${own}0`, `Bearer ${own.slice(0, -1)}`]) {
        const response = await send(shown);
        expect(response.headers.get("www-authenticate")).toStartWith("Bearer");
        await expectProblem(response, "unauthenticated");
      }
      for (const other of ROLES.filter((other) => other !== role)) {
        await expectProblem(send(`Bearer ${tokens[other]}`), "wrong_token");
      }
      const { status } = await send(`bearer ${own}`);
      expect([200, 400, 422]).toContain(status);
      expect(responses).toHaveProperty(`${status}`);
    }
  });

  test("real responses satisfy the published schemas", async () => {
    const { url, tokens } = target();
    const [finding, asset] = ["finding:svc:OCF-00000000000000A1", "asset:edge:published"];
    const claim = (severity: string) => ({ id: finding, type: "finding", properties: { severity } });
    const body = batch(target(), {
      entities: [claim("HIGH"), { ...claim("LOW"), source: "second" }, { id: asset, type: "asset" }],
      relationships: [{ type: "FINDING_ON_ASSET", from: finding, to: asset }],
      evidence: [{ entity_id: finding, locator: "transcript:1", summary: "A file was read" }],
      events: [{ entity_id: finding, type: "finding.created" }],
    });
    await clientFor(target()).sync(body);
    const shared = (await operationsAt(url)).filter(({ path, role }) => !role || path.startsWith(ONTOLOGY));
    for (const operation of shared) {
      const { method, path, role, requestBody } = operation;
      const response = await fetch(url + path.replace("{id}", encodeURIComponent(finding)), {
        method,
        headers: role ? { authorization: `Bearer ${tokens[role]}` } : {},
        body: requestBody && JSON.stringify(body),
      });
      expect([path, response.status, schemaViolations(operation, await response.json())]).toEqual([path, 200, []]);
      expect(response.headers.get("x-content-type-options")).toBe("nosniff");
      expect(schemaViolations(operation, {})).not.toEqual([]);
    }
  });

  test("the health route reveals nothing but its status", async () => {
    expect(await (await fetch(`${target().url}/healthz`)).json()).toEqual({ status: "ok" });
  });

  test.each(["/api/v2/ontology/quality", `${ONTOLOGY}/entities/a/b/c`, "/%zz"])("%s is no route", async (path) => {
    await expectProblem(get(target(), path), "not_found");
  });

  test("a wrong method is told the right one", async () => {
    const response = await get(target(), `${ONTOLOGY}/sync`, "bridge");
    expect(response.headers.get("allow")).toBe("POST");
    await expectProblem(response, "not_found");
  });
}
