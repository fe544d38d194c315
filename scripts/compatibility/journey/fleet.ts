/** The runner, and commands on the local coordinator and on an edge. */
import { TOKENS } from "../machine.ts";
import { MALICIOUS_VERSION } from "../services.ts";
import { textAt } from "../shape.ts";
import type { Journey } from "./journey.ts";

export function edgeSettings(url: string): Record<string, string> {
  return { SECOPS_EDGE_URL: url, SECOPS_EDGE_TOKEN: TOKENS.bridge };
}

export async function fleet(journey: Journey, edge: string): Promise<void> {
  const { variables, services } = journey;
  Object.assign(variables, { edge, version: MALICIOUS_VERSION });
  const collectors = { SECOPS_NPM_URL: `${services.url}/npm`, SECOPS_KEV_URL: `${services.url}/kev` };
  const values = ["state"];

  const triage = "--finding $key --status in-progress --disposition EXPECTED --note 'A drill'";
  variables.command = textAt(await journey.run(`commands queue triage ${triage} --key once`, { values }), "id");
  await journey.run("commands queue research_package --package $version --runner dev-laptop");
  await journey.run("runner $agents --once", { env: collectors, values });
  await journey.run("commands show $command", { values });
  variables.command = textAt(await journey.run("commands queue backfill"), "id");
  await journey.run("commands cancel $command", { values });
  await journey.runAll(
    "commands list",
    "commands list --state succeeded --kind triage --runner dev-laptop --finding $key --limit 5",
    "commands status --runner dev-laptop",
  );

  const refusing = edgeSettings(`${services.url}/refusing`);
  await journey.run("runner $agents --dry-run", { env: refusing });
  await journey.run("runner $agents --once", { env: refusing, when: "the edge refuses", values });
  await journey.run("runner outbox", { env: refusing });

  const env = edgeSettings(edge);
  await journey.run("runner outbox --retry --resend", { env });
  await journey.run("runner $agents --once", { env, when: "with an edge", values });
  await journey.run("runner history --limit 5");
  for (const place of ["--edge", "--url $edge"]) {
    variables.command = textAt(await journey.run(`commands queue run-cycle ${place}`, { env }), "id");
    for (const line of ["show $command", "cancel $command", "list", "status"]) {
      await journey.run(`commands ${line} ${place}`, { env });
    }
  }
  await journey.run("commands rename dev-laptop build-2 --edge", { env });
  await journey.run("commands rename build-2 dev-laptop --url $edge");
}
