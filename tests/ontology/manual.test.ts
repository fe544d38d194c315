import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ENTITY_TYPES, RELATIONSHIPS } from "../../src/contracts/mod.ts";

test("docs/ontology.md lists the vocabulary as it is", () => {
  const page = readFileSync(join(import.meta.dir, "../../docs/ontology.md"), "utf8");
  const rows = Object.entries(RELATIONSHIPS).map(
    ([type, { from, to, downstream = "" }]) =>
      `| \`${type}\` | ${from.join(", ")} | ${to.join(", ")} | ${downstream} |`,
  );
  expect(page.match(/^\| `[A-Z_]+` \|.*/gm)).toEqual(rows);
  expect(ENTITY_TYPES.filter((type) => !page.includes(`\`${type}\``))).toEqual([]);
});
