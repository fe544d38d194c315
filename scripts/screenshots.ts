/** Pictures of the dashboard on the demo's data: `bun scripts/screenshots.ts [--out DIR] [--look LOOK] [PATH…]`. */
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { LOOKS, type Look, launchChromium } from "./screenshots/chromium.ts";
import { startCore } from "./screenshots/core.ts";
import { openVisit } from "./screenshots/visit.ts";

const SURFACES = ["/", "/findings", "/assets", "/work", "/research", "/automation", "/system"];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    out: { type: "string", default: join(tmpdir(), "secops-screenshots") },
    look: { type: "string", multiple: true, default: Object.keys(LOOKS) },
  },
});
const looks = values.look.filter((look): look is Look => look in LOOKS);
if (looks.length < values.look.length) throw new Error(`--look takes ${Object.keys(LOOKS).join(", ")}`);

await using core = await startCore("demo");
await using browser = await launchChromium();
for (const look of looks) {
  await using visit = await openVisit(browser, core, look);
  for (const typed of positionals.length > 0 ? positionals : SURFACES) {
    // IDs differ from run to run, so "/findings>/findings/" follows the first link on /findings that starts that way.
    const [start = "/", ...steps] = typed.split(">");
    await visit.go(start);
    for (const step of steps) {
      const link = visit.page.locator(`main a[href^=${JSON.stringify(step)}]`).first();
      await visit.go((await link.getAttribute("href")) ?? step);
    }
    const path = join(values.out, `${typed.match(/\w+/g)?.join("-") ?? "home"}.${look}.png`);
    await visit.page.screenshot({ path, fullPage: true });
    console.log(path);
  }
  for (const problem of visit.problems) console.error(`${look}: ${problem}`);
}
