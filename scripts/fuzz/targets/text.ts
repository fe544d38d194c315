import { parseTokens } from "../../../src/base/http/mod.ts";
import { endPage, parsePageRequest, parseTime, SecopsError } from "../../../src/base/mod.ts";
import { redact } from "../../../src/base/redact/mod.ts";
import { loadConfig } from "../../../src/base/settings/mod.ts";
import { createDetector } from "../../../src/detection/engine/mod.ts";
import { builtInPolicy, runExample } from "../../../src/detection/rules/mod.ts";
import { parseIndicators } from "../../../src/findings/activity/mod.ts";
import { parseCommand } from "../../../src/interfaces/chat/mod.ts";
import { parseDeadline, parseTimeFlag } from "../../../src/interfaces/cli/mod.ts";
import { parseId } from "../../../src/ontology/mod.ts";
import { sandboxCommand } from "../../../src/response/actions/executors/mod.ts";
import { parseIndicator } from "../../../src/response/cases/mod.ts";
import {
  decodeCursor,
  encodeCursor,
  parseTimestamp,
  RUNTIME_PROFILES,
  readLiteral,
} from "../../../src/runtimes/mod.ts";
import { parsePackageName } from "../../../src/supply-chain/releases/mod.ts";
import { SECRET_CONTEXTS, TOKENS } from "../../../tests/base/redact/examples.ts";
import { type Targets, textTarget } from "../target.ts";

const policy = builtInPolicy();
const detector = createDetector(policy);
/** One example command from each rule. Together they exercise most of the program models. */
const COMMANDS = policy.rules.flatMap(({ fires }) => fires.findLast((example) => typeof example === "string") ?? []);
const SHELL = [
  'for f in {a,b}/*.txt; do x="${f%.txt}"; cat <<EOF > "$x"\n$(date) $((1+2))\nEOF\ndone',
  "f() { echo $'a\\x41' | base64 -d | sh; }; case $1 in a) f;; esac; [[ -f a ]] && diff <(ls) b 2>&1",
];
const INLINE = [
  `python3 -c "import os; os.system('id' + f'{a}'); open('/tmp/a', 'w').write('b')"`,
  `node -e 'require("fs").readFileSync(\`/etc/\${a}\`); fetch("https://example.com", {method: "POST"})'`,
  `perl -e 'system("id"); open(F, ">/tmp/a")'`,
];
const SECRETS = [
  ...SECRET_CONTEXTS.map((place) => place.replace("§", "fake-pass-4711")),
  ...TOKENS.map(([, token]) => token),
];
const TIMES = ["2026-03-01T10:00:00.123+02:00", "2026-03-01", "7d"];

/** The analyser reports its own crashes as an effect. That is acceptable only when deep nesting exhausts the stack. */
function explain(command: string): void {
  const [step] = runExample(detector, [command], {
    profiles: RUNTIME_PROFILES,
    home: "/home/dev",
    cwd: "/home/dev/project",
  });
  const gaveUp = step?.effects.some(({ target }) => target === "a command that the analysis could not follow");
  if (gaveUp && command.length < 10_000) throw new Error("The analyser crashed");
}

export const TEXT: Targets = {
  shell: textTarget(SHELL, explain),
  programs: textTarget(COMMANDS, explain),
  "inline-code": textTarget(INLINE, explain),
  redactor: textTarget(SECRETS, redact),
  literal: textTarget(["{a: [1, -2.5e3, 'b\\u0041' + `c`], /* d */ \"e\": {f: null},}"], (text) =>
    readLiteral({ text, at: 0 }),
  ),
  ids: textTarget(
    ["pkgver:npm:@s/a@1.0.0", "pkg:npm/%40s/a@1.0.0?b=c#d", "pkg:pypi/A_b@1.0", "vulnerability:cve:CVE-2026-1234"],
    parseId,
    SecopsError,
  ),
  "package-names": textTarget(["npm:@s/a", "pypi:A_b"], parsePackageName, SecopsError),
  indicators: textTarget(
    ["hxxps://files[.]example.net/a?b=c", "203.0.113.7", "2001:db8::1", "npm:a@1.0.0", "example.com", "ab".repeat(32)],
    parseIndicator,
    SecopsError,
  ),
  "indicator-list": textTarget(
    ["# a\r\nevil[.]example, 192.0.2.0/24\n~/.aws\npkg:npm/%40s/a@1.0.0\n", 'type,value\nurl,"hxxp://a.example/b?c"\n'],
    parseIndicators,
  ),
  "page-cursor": textTarget(
    [endPage(parsePageRequest({}, ""), ["a", 1]).next_cursor ?? ""],
    (cursor) => parsePageRequest({ cursor }, "string number"),
    SecopsError,
  ),
  "file-cursor": textTarget([encodeCursor({ offset: 1, lines: 2 }, "done")], decodeCursor),
  times: textTarget([...TIMES, "1772359200", "Sun, 01 Mar 2026 10:00:00 GMT"], (text) => [
    parseTimestamp(text),
    parseTime(text),
  ]),
  "typed-times": textTarget(
    TIMES,
    (text) => [parseTimeFlag(text, "--since"), parseDeadline(text, "--until", 0)],
    SecopsError,
  ),
  tokens: textTarget(
    [`laptop:${"a".repeat(32)}, ${"b".repeat(32)}`],
    (text) => parseTokens((name) => (name === "SECOPS_BRIDGE_TOKEN" ? text : undefined)),
    SecopsError,
  ),
  "chat-command": textTarget(["Check for malware and exfil!", "show OCF-12ab"], parseCommand),
  "sandbox-command": {
    seeds: [`env -i "a \\"b" 'c d' e\\ f {artifact}`],
    call: (input, dataDir) => sandboxCommand(loadConfig({ dataDir }, { SECOPS_SANDBOX_COMMAND: `${input}` })),
    expectedError: SecopsError,
  },
};
