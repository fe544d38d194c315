import { expect } from "bun:test";
import { join } from "node:path";
import type { DemoMachine } from "../../../src/app/demo/mod.ts";
import { call, exec, prompt, startingAt, writeState } from "../../../src/app/evaluation/mod.ts";
import { runLive } from "../../../src/app/scan.ts";
import { addNote, listFindings } from "../../../src/findings/mod.ts";
import { updateProjection } from "../../../src/projection/mod.ts";
import { advisory, lock, publish } from "../../supply-chain/matching/fixtures.ts";
import { type Tab, useBrowser, useCore } from "./browser.ts";

const FIELDS = ["title", "key", "prompt", "command", "tool", "locator", "reason", "note", "author", "package"] as const;
type Field = (typeof FIELDS)[number];

/** If this were parsed as HTML, it would leave an element to find. It has no space or slash, so it is a valid name. */
function markup(field: Field): string {
  return `<x-${field}>`;
}

const SCRIPTED = `"'><img src=x onerror=alert(1)><script>alert(2)</script><a href="javascript:alert(3)">x</a>`;

async function fill({ store, config, folder }: DemoMachine): Promise<void> {
  const state = join(folder, markup("locator"));
  const steps = [
    prompt(`${markup("prompt")} ${SCRIPTED}`),
    call(markup("tool"), { text: SCRIPTED }),
    exec(`cat '/home/dev/.ssh/id_${markup("title")}' # ${markup("command")} ${SCRIPTED}`, {
      outcome: "denied",
      output: `Blocked by policy: ${markup("reason")} ${SCRIPTED}`,
    }),
  ];
  const session = { id: "marked", key: `agent:main:${markup("key")}`, steps: startingAt(Date.now() - 60_000, steps) };
  writeState(state, [session], "jsonl");
  await runLive(store, config, { paths: [state] });
  await lock(store, "shop", [`${markup("package")}@1.0.0`]);
  await publish(store, advisory("DEMO-1", markup("package"), { summary: SCRIPTED }));
  const ids = Array.from(listFindings(store), ({ id }) => id);
  addNote(store, ids, { author: markup("author"), text: `${markup("note")} ${SCRIPTED}` });
  await updateProjection(store, config, { warn: (message) => expect.unreachable(message) });
}

const { test, open } = useBrowser();
const coreWithMarkup = useCore(fill);

/** The fields that the page shows as text, having checked that none became an element. */
async function shownAsText({ page, problems }: Tab): Promise<Field[]> {
  const parsed = [...FIELDS.map((field) => `x-${field}`), "img[onerror]", "main script", 'a[href^="javascript"]'];
  expect({ parsed: await page.locator(parsed.join()).count(), problems }).toEqual({ parsed: 0, problems: [] });
  const text = (await page.locator("body").textContent()) ?? "";
  return FIELDS.filter((field) => text.includes(markup(field)));
}

test("markup in every field of a finding stays text in the queue, on its page, in search and in the graph", async () => {
  const core = await coreWithMarkup();
  const findings = [...listFindings(core.store)];
  const [read, vulnerable] = [findings.find(({ session }) => session), findings.find((finding) => finding.package)];
  await using tab = await open(core, "/findings");
  const { page } = tab;
  const expectShown = async (...fields: Field[]): Promise<void> =>
    expect({ at: page.url(), shown: await shownAsText(tab) }).toEqual({
      at: page.url(),
      shown: expect.arrayContaining(fields),
    });

  await expectShown("title", "package");
  await tab.go(`/findings/${read?.id}`);
  await expectShown(...FIELDS.filter((field) => field !== "package"));
  await tab.go(`/findings/${vulnerable?.id}`);
  await expectShown("package", "note", "author");

  await tab.go(`/objects?q=${encodeURIComponent("<x-")}`);
  await expectShown("title", "key", "package");
  await tab.go("/system");
  await page.getByRole("combobox", { name: /^Search/ }).fill("<x-");
  await page.getByRole("listbox", { name: "Search results" }).getByText(markup("title")).first().waitFor();
  await expectShown("title");

  for (const [finding, drawn] of [
    [read, "key"],
    [vulnerable, "package"],
  ] as const) {
    await tab.go(`/objects/finding:svc:${finding?.id}`);
    expect(await page.locator(".graph").textContent()).toContain(markup(drawn));
    await expectShown(drawn);
  }
});
