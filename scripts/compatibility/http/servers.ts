/** Calls every route of the core and the edge, after the journey has filled them with data. */
import { allEnded } from "../all-ended.ts";
import { Facts } from "../facts.ts";
import type { Journey } from "../journey/journey.ts";
import { syncDisagreement } from "../journey/ontology.ts";
import { textAt } from "../shape.ts";
import { actionExamples, caseExamples, recordExamples } from "./core-examples.ts";
import { observeChat, observeOpenRoutes, observeSignIn } from "./open-routes.ts";
import { observeOpenApi } from "./openapi.ts";
import { type Example, probe } from "./probe.ts";
import { controlExamples, findingReads, ontologyExamples } from "./shared-examples.ts";

export async function observeServers(journey: Journey, edgeUrl: string): Promise<{ routes: Facts; requests: Facts }> {
  const [routes, requests] = [new Facts(), new Facts()];
  const [finding, caseId] = [String(journey.variables.theft), String(journey.variables.case)];

  async function observe(server: { name: string; url: string }, own: Example[]): Promise<void> {
    await observeOpenApi(routes, server);
    await observeOpenRoutes(requests, server);
    await syncDisagreement(server.url, "mail");
    const shared = [...findingReads(), ...ontologyExamples(finding), ...controlExamples(server.url, finding)];
    for (const example of [...shared, ...own]) {
      await probe(requests, server, example).catch((error: Error) => journey.problems.push(error.message));
    }
  }

  async function observeCore(): Promise<void> {
    await observeChat(requests, journey);
    await using core = await journey.start("serve --port 0");
    const url = textAt(core.json, "url");
    await observeSignIn(requests, journey, url);
    await observe({ name: "core", url }, [
      ...(await recordExamples(url, finding)),
      ...(await caseExamples(url, { id: caseId, finding })),
      ...actionExamples(url, { caseId, finding }),
    ]);
  }

  await allEnded([observeCore(), observe({ name: "edge", url: edgeUrl }, [])]);
  return { routes, requests };
}
