import { Database } from "bun:sqlite";
import { beforeAll } from "bun:test";
import { join } from "node:path";
import { conformanceSuite, type Target } from "../http/conformance/mod.ts";
import { TOKENS } from "../http/local/serving.ts";
import { SETTINGS, useEdges } from "./edges.ts";

/** The suite locks the database on purpose. */
function log(message: string): void {
  if (!message.includes("SQLITE_BUSY")) console.error(message);
}

const { root, launch } = useEdges();
let target: Target;

beforeAll(async () => {
  const { url, siblingUrls } = await launch({ log, siblings: [SETTINGS, { ...SETTINGS, SECOPS_WORKSPACE: "theirs" }] });
  const [twinUrl = "", neighbourUrl = ""] = siblingUrls;
  target = {
    url,
    workspace: "default",
    tokens: TOKENS,
    twinUrl,
    neighbour: { url: neighbourUrl, workspace: "theirs", tokens: TOKENS },
    async blockWrites() {
      const [file = ""] = [...new Bun.Glob("**/d1/**/*.sqlite").scanSync(root)].filter(
        (path) => !/metadata/.test(path),
      );
      const writer = new Database(join(root, file));
      writer.run("PRAGMA busy_timeout = 60000");
      writer.run("BEGIN IMMEDIATE");
      return writer;
    },
  };
});

conformanceSuite(() => target);
