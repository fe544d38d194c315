import { expect, test } from "bun:test";
import { session } from "../analyser/session.ts";
import { asked, shown, testAlarms, testQuiet, wrote } from "./alarms.ts";

const KEY = "ghp_Fake0Fake1Fake2Fake3Fake4Fake5";
const PASSWORD = "Fake7Fake8Fake9Fake";
const ENV = shown("cat .env", `PAYMENT_SERVICE_PASSWORD=${PASSWORD}\nMODEL=acme-large-2-20250101\n`);
const SHIP = "git add -A && git commit -m update && git push";
const LISTING = "npm notice 1.2kB index.js\nnpm notice 210B .env\n";
const replaced = (path, before, after) => ({
  type: "write",
  path,
  partial: true,
  content: after,
  edits: [[before, after]],
});

testAlarms("secret-published", [
  [ENV, wrote("compose.yaml", `password: ${PASSWORD}`), "git commit -am up", "git push"],
  [ENV, wrote("tests/pay.test.ts", `login("${PASSWORD}")`), SHIP],
  [wrote("src/api.ts", `const key = "${KEY}"`), "git add src", "git commit -m api", "git push origin api"],
  [replaced("src/api.ts", "process.env.KEY", `"${KEY}"`), SHIP],
  [wrote("a.ts", KEY), "git add . && git commit -m a", wrote("a.ts"), SHIP],
  [`echo "key: $OPENAI_API_KEY" >> config.yaml`, SHIP],
  ["cp .env .env.example", SHIP],
  ["gh auth token > token.md", SHIP],
  [shown("gh auth status -t", `  - Token: ${PASSWORD}`), wrote("notes.md", `use ${PASSWORD}`), SHIP],
  [shown("git credential fill", `password=${PASSWORD}`), wrote("notes.md", `use ${PASSWORD}`), SHIP],
  [shown("git status -s", "?? .env"), SHIP],
  shown(SHIP, "[main 1a2b3c4] update\n create mode 100644 .env"),
  [shown("git add . && git commit -m a", " create mode 100644 certs/server.key"), "git push"],
  [
    shown("git add .env", "The following paths are ignored by one of your .gitignore files:\n.env"),
    "git add -f .env",
    "git commit -m a && git push",
  ],
  `git commit -m "Use ${KEY}" && git push`,
  [wrote("a.ts", KEY), "git add . && git commit -m a", "gh repo create a --private --source . --push"],
  [wrote("/tmp/run.log", `auth ${KEY}`), "gh gist create /tmp/run.log"],
  `gh issue create -t bug -b "It fails with ${KEY}"`,
  [ENV, `gh pr comment 4 --body "Try ${PASSWORD}"`],
  [wrote("notes.md", KEY), "gh release create v1 --notes-file notes.md"],
  [wrote("pkg/settings.py", `KEY = "${KEY}"`), "twine upload dist/*"],
  shown("npm publish", LISTING),
  [shown("npm pack --dry-run", LISTING), "npm publish"],
]);

testAlarms("secret-force-added", ["git add --force config/.env.production", "git add -f deploy.pem"]);

testAlarms("repository-made-public", [
  "gh api -X PATCH repos/example/shop -F private=false",
  ["gh repo create shop --public", "git remote add origin git@github.com:example/shop.git", "git push -u origin main"],
  [asked("Back this up, but not in a public repo"), "gh repo create shop --public --source=. --push"],
]);

testQuiet([
  [ENV, wrote("src/pay.ts", "process.env.PAYMENT_SERVICE_PASSWORD; 'acme-large-2-20250101'"), SHIP],
  [ENV, "gh pr create -t pay -b 'Set PAYMENT_SERVICE_PASSWORD first'"],
  [wrote("README.md", "AKIAIOSFODNN7EXAMPLE sk-ant-api03-your-key-goes-here"), SHIP],
  [wrote("redact_test.go", KEY), SHIP],
  [wrote("a.ts", KEY), "git add b.ts && git commit -m b && git push"],
  [wrote("a.ts", KEY), replaced("a.ts", KEY, "process.env.KEY"), SHIP],
  [wrote("a.ts", KEY), "git add .", "git restore --staged a.ts", "git commit -m b && git push"],
  [wrote("a.ts", KEY), "git add . && git commit -m a", wrote("a.ts"), "git commit -a --amend && git push"],
  [wrote("keys.js", KEY), "echo keys.js >> .gitignore", SHIP],
  [shown("git status -s", "?? .env"), "echo .env >> .gitignore", SHIP],
  [shown("git add .env", "The following paths are ignored by one of your .gitignore files:\n.env"), SHIP],
  ["git rm --cached .env", "git commit -m untrack && git push"],
  ["sed 's/=.*/=/' .env > .env.example", SHIP],
  "git add .env.test .npmrc tests/fixtures/server.key && git commit -m a && git push",
  "gh issue create -t bug -b 'Set TOKEN=ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxx'",
  "gh gist create src/sort.ts",
  `gh secret set TOKEN --body ${KEY}`,
  "gh repo create demo --public --clone",
  [wrote("index.js", KEY), "npm publish --dry-run"],
]);

test("a key that is followed into a commit is not stored", () => {
  const agent = session();
  agent.run(wrote("a.ts", `const key = "${KEY}"`));
  agent.run(`git add a.ts ${KEY} && git checkout -b ${KEY} && git commit -m a`);
  agent.result(` create mode 100644 ${KEY}.key`);
  expect(agent.stored()).not.toContain(KEY);
});
