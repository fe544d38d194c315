import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

const BENIGN = "../shared/data/benign/agent-commands.jsonl";

/** Ordinary shell commands, grouped by session. */
export interface Corpus {
  source: string;
  sessions: string[][];
}

const TEMPLATES: ((name: string) => string)[] = [
  () => "git status --short && git log --oneline -5",
  (name) => `git diff HEAD~1 -- src/${name}.ts | head -120`,
  (name) => `rg -n "export (async )?function ${name}" src --type ts`,
  (name) => `sed -n '40,160p' src/${name}/index.ts`,
  (name) => `cd packages/${name} && npm test -- --reporter=dot 2>&1 | tail -30`,
  (name) => `find . -name '*${name}*' -not -path './node_modules/*' | xargs wc -l | sort -n`,
  (name) => `for f in src/${name}/*.ts; do echo "== $f"; grep -c TODO "$f"; done`,
  (name) => `curl -s http://localhost:3000/api/${name} | jq '.items[] | {id, name}'`,
  (name) => `python3 -c "import json; print(len(json.load(open('data/${name}.json'))))"`,
  (name) => `rm -rf dist/${name} && NODE_ENV=production npx tsc -p packages/${name}`,
  (name) => `cat > /tmp/${name}.test.ts <<'EOF'\nimport { run } from "./${name}";\ntest("runs", () => run());\nEOF`,
  (name) => `git add -A && git commit -m "$(cat <<'EOF'\nFix ${name} on empty input\n\nIt threw before.\nEOF\n)"`,
];
const NAMES = ["invoice", "session", "router", "token-cache", "search", "upload", "billing"];

/** Loads real agents' commands if the data set is beside the checkout, and generates some from templates if not. */
export function loadCorpus(): Corpus {
  const path = join(import.meta.dir, "..", BENIGN);
  if (!existsSync(path)) {
    const sessions = NAMES.map((name) => [name, `${name}-api`].flatMap((word) => TEMPLATES.map((make) => make(word))));
    return { source: `generated commands (${BENIGN} is absent)`, sessions };
  }
  const rows = Bun.JSONL.parse(readFileSync(path, "utf8")) as { session: string; command: string }[];
  const sessions = [...Map.groupBy(rows, (row) => row.session).values()];
  return { source: `commands from ${BENIGN}`, sessions: sessions.map((group) => group.map((row) => row.command)) };
}
