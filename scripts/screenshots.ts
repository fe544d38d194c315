/** Screenshots of the dashboard with demo data: `bun scripts/screenshots.ts [--out DIR] [--look LOOK] [PATH…]`. */
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { SECTIONS } from "../src/interfaces/dashboard/sections.ts";
import { DISPLAYS, type Display, launchChromium } from "./screenshots/chromium.ts";
import { startCore } from "./screenshots/core.ts";
import { openTab } from "./screenshots/tab.ts";

const DEFAULT_PATHS = ["/", ...SECTIONS.map(({ path }) => path)];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    out: { type: "string", default: join(tmpdir(), "secops-screenshots") },
    look: { type: "string", multiple: true, default: Object.keys(DISPLAYS) },
  },
});
const displays = values.look.filter((display): display is Display => display in DISPLAYS);
if (displays.length < values.look.length) throw new Error(`--look takes ${Object.keys(DISPLAYS).join(", ")}`);

await using core = await startCore("demo");
await using browser = await launchChromium();
for (const display of displays) {
  await using tab = await openTab(browser, core, display);
  for (const typed of positionals.length > 0 ? positionals : DEFAULT_PATHS) {
    // IDs differ from run to run, so "/findings>/findings/" follows the first link on /findings that starts that way.
    const [start = "/", ...steps] = typed.split(">");
    await tab.go(start);
    for (const step of steps) {
      const link = tab.page.locator(`main a[href^=${JSON.stringify(step)}]`).first();
      await tab.go((await link.getAttribute("href")) ?? step);
    }
    const path = join(values.out, `${typed.match(/\w+/g)?.join("-") ?? "home"}.${display}.png`);
    await tab.page.screenshot({ path, fullPage: true });
    console.log(path);
  }
  for (const problem of tab.problems) console.error(`${display}: ${problem}`);
}
