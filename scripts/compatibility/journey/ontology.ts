/** The ontology's reads and curation, and a model's explanation. */
import { fetchJson, send } from "../http/send.ts";
import { textAt } from "../shape.ts";
import type { Journey } from "./journey.ts";

/** Two sources that disagree on two services. */
export async function syncDisagreement(url: string, service = "billing"): Promise<void> {
  for (const [source, criticality] of Object.entries({ register: "high", survey: "low" })) {
    const ids = [`asset:svc:${service}`, `asset:svc:${service}-old`];
    const entities = ids.map((id) => ({ id, type: "asset", properties: { criticality } }));
    const body = { schema_version: "svc.ontology.v1", workspace: "default", source, entities, relationships: [] };
    await fetchJson(url, { route: "POST /api/v1/ontology/sync", role: "bridge", body });
  }
}

export async function ontology(journey: Journey): Promise<void> {
  const { variables, services } = journey;
  {
    await using server = await journey.start("serve --host 127.0.0.1 --port 0");
    variables.url = textAt(server.json, "url");
    await syncDisagreement(variables.url);
    await send(variables.url, { route: "GET /api/v1/findings" });
    for (const view of ["show", "neighbors", "timeline", "lineage", "risk"]) {
      await journey.run(`ontology ${view} $version --url $url`);
    }
    await journey.runAll("ontology search example --type package --url $url", "ontology quality --url $url");
  }
  variables.cursor = textAt(await journey.run("ontology search example --type package --limit 1"), "next_cursor");
  await journey.run("ontology search example --type package --limit 1 --cursor $cursor");
  variables.cursor = textAt(await journey.run("ontology timeline $theft --limit 1"), "next_cursor");
  await journey.runAll(
    "ontology timeline $theft --cursor $cursor",
    "ontology timeline $theft --since 7d --until 2999-01-01",
    "ontology show $theft",
    "ontology show asset:svc:billing",
    "ontology neighbors $version --depth 4 --limit 500",
    "ontology neighbors $version --direction in --type finding",
    "ontology lineage $version --depth 4",
    "ontology risk $theft --as-of 2999-01-01",
    "ontology quality",
    "ontology conflicts",
    "model context asset:svc:billing",
    "ontology conflicts resolve asset:svc:billing criticality --source register",
    "ontology conflicts list --all --limit 10",
    "ontology merge asset:svc:billing-old asset:svc:billing --reason Renamed",
    "ontology unmerge asset:svc:billing-old --reason 'Not the same'",
    "ontology backfill --batch-limit 100 --backup before-backfill.db --rebuild",
    "model context $theft",
  );
  await journey.run("ontology show asset:svc:unknown", { status: 1 });
  const env = { SECOPS_MODEL_URL: `${services.url}/model`, SECOPS_MODEL_NAME: "scripted" };
  variables.result = textAt(await journey.run("model explain $version", { env }), "id");
  await journey.runAll("model list $version --limit 5", "model show $result");
}
