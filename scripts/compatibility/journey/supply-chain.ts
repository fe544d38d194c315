/** Inventory, advisories, release watch and assets. */
import { textAt } from "../shape.ts";
import type { Journey } from "./journey.ts";

export async function supplyChain(journey: Journey): Promise<void> {
  await journey.runAll(
    "inventory shop reports .openclaw",
    "advisories import feeds",
    "inventory shop --asset shop-production --build ci-412 --artifact sample.txt --repository git.example.com/acme/shop",
    "assets set --owner Developer --team Storefront --criticality medium --exposure internal",
    "assets set shop-production --owner On-call --team Storefront --criticality CRITICAL --exposure internet",
    "assets",
    "assets list",
    "assets show",
    "assets show shop-production",
    "inventory list",
    "inventory list --asset shop-production",
    "inventory where @example/tint",
    "advisories list",
    "advisories list --package @example/router --ecosystem npm --severity high --kev --since 30d --search crafted --limit 5",
    "advisories list --malicious",
    "advisories list --withdrawn",
    "advisories show CVE-0000-0001",
    "advisories show MAL-0000-0001",
    "advisories check @example/router@4.2.1 --ecosystem npm",
  );
  await journey.run("advisories check npm:@example/tint@5.6.1 --fail-on high", { status: 3 });
  await journey.run("advisories import broken/package-lock.json", { status: 1 });
  await journey.run("inventory broken", { status: 1 });
}

export async function releases(journey: Journey): Promise<void> {
  const { url } = journey.services;
  await journey.runAll("releases watch npm:@example/tint npm:@example/spare", "releases unwatch npm:@example/spare");
  await journey.run("releases check npm:@example/queue", { status: 1, env: { SECOPS_NPM_URL: `${url}/refusing` } });
  await journey.run("releases check --limit 10", { env: { SECOPS_NPM_URL: `${url}/npm` } });
  const found = await journey.run(
    "releases candidates --state new --severity high --package npm:@example/tint --limit 5",
  );
  journey.variables.candidate = textAt(found, "candidates.0.id");
  await journey.runAll("releases list", "releases candidates $candidate");
  await journey.run("releases set-state $candidate dismissed", { values: ["state"] });
  await journey.run("releases set-state $candidate NEW", { values: ["state"] });
}
