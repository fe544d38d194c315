import { expect, test } from "bun:test";
import { join } from "node:path";
import { openStore } from "../../../db/mod.ts";
import { afterChange } from "../../../src/app/after-change.ts";
import { loadConfig } from "../../../src/base/settings/mod.ts";
import { advisoryGroup } from "../../../src/supply-chain/mod.ts";
import { useFolders } from "../../db/scratch.ts";
import { advisory, lock, publish } from "./fixtures.ts";

const newFolder = useFolders();
const WORST = "CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:H/VI:H/VA:H/SC:H/SI:H/SA:H";
const MILD = "CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:A/VC:N/VI:N/VA:N/SC:L/SI:L/SA:N";

test("CVSS 4 records that were stored unscored are rated with no import, and their findings follow", async () => {
  const dataDir = newFolder();
  using store = openStore(join(dataDir, "secops.db"));
  const vectors = { "PYSEC-1": WORST, "MAL-1": MILD, "PYSEC-2": "CVSS:4.0/AV:N" };
  await publish(store, ...Object.keys(vectors).map((id) => advisory(id, id.toLowerCase())));
  store.sqlite.run("UPDATE advisories SET cvss = NULL, severity = iif(malicious, 'CRITICAL', NULL)");
  await lock(store, "shop", ["pysec-1@1.0.0"]);
  for (const [id, vector] of Object.entries(vectors))
    store.sqlite.run("UPDATE advisories SET body = json_set(body, '$.vectors', json_array(?)) WHERE id = ?", [
      vector,
      id,
    ]);
  store.sqlite.run("DELETE FROM meta WHERE key = 'cvss4_rated'");
  const severities = () => store.sqlite.query("SELECT severity FROM findings").values().flat();
  expect(severities()).toEqual(["MEDIUM"]);

  await afterChange(store, loadConfig({ dataDir }, { HOME: newFolder() }), { warn: console.warn, strict: true });
  expect(severities()).toEqual(["CRITICAL"]);
  expect(Object.keys(vectors).map((id) => advisoryGroup(store, id))).toMatchObject([
    { severity: "CRITICAL", cvss: 10 },
    { severity: "CRITICAL", cvss: 5.1 },
    { severity: null, cvss: null },
  ]);
});
