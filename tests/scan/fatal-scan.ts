/** Run with a data folder, a home folder and a source: a scan that is killed whenever it has read a batch of that source. */
import { existsSync, readFileSync } from "node:fs";
import { openStore } from "../../db/mod.ts";
import { runLive } from "../../src/app/scan.ts";
import { sha256 } from "../../src/base/hash/mod.ts";
import { loadConfig } from "../../src/base/settings/mod.ts";

const [dataDir, home, fatal] = process.argv.slice(2);
const config = loadConfig({ dataDir }, { HOME: home, TMPDIR: dataDir });
const note = `${config.dbPath}-reading`;

async function pause() {
  if (existsSync(note) && readFileSync(note, "utf8").endsWith(sha256(fatal, 32))) process.kill(process.pid, "SIGKILL");
}

await runLive(openStore(config.dbPath), config, { observer: { pause } });
