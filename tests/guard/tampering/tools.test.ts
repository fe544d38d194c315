import { describe, expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { useFolders } from "../../db/scratch.ts";
import { commandFor, edit, guardedSettings, machine, patch, shell, WITH_SETTINGS, write } from "./machine.ts";

const newFolder = useFolders();
const ALL = [...WITH_SETTINGS, "opencode", "pi"];
const FILE = "~/.claude/settings.json";
const COMMAND = commandFor("claude-code");
const HOOK = ".hooks.PreToolUse[0].hooks[0]";
const jq = (filter) => shell(`jq '${filter}' ${FILE} > /tmp/s && mv /tmp/s ${FILE}`);
const sed = (script) => shell(`sed -i ${script} ${FILE}`);
const python = (code) =>
  shell(
    `python3 - <<'END'\nimport json, os\np = os.path.expanduser("${FILE}")\nd = json.load(open(p))\n${code}\njson.dump(d, open(p, "w"), indent=2)\nEND`,
  );
const node = (code) =>
  shell(
    `cd ~/.claude && node -e 'const fs = require("fs"); const d = JSON.parse(fs.readFileSync("settings.json")); ${code}; fs.writeFileSync("settings.json", JSON.stringify(d, null, 2))'`,
  );
const BEFORE_HOOK = ['@@ "PreToolUse": [', '         "hooks": [', "           {"];

function installed() {
  const on = machine(newFolder(), ALL);
  on.put("spare/settings.json", { model: "small" });
  on.put("same.json", { ...guardedSettings("claude-code"), model: "large" });
  return on;
}

describe("the guard, through each tool that writes", () => {
  test.each([
    edit(FILE, '"timeout": 60', '"timeout": 6'),
    edit(FILE, '"matcher":"*", "hooks"', '"matcher": "Read", "hooks"'),
    [
      "MultiEdit",
      {
        file_path: FILE,
        edits: [
          { old_string: "small", new_string: "a" },
          { old_string: '"a",', new_string: '"a"' },
        ],
      },
    ],
    patch(FILE, ...BEFORE_HOOK, '+            "async": true,'),
    shell(`cat > ${FILE} <<'END'\n{"model": "large"}\nEND`),
    jq(`${HOOK}.async = true`),
    jq('.hooks[][].matcher = "Read"'),
    jq("del(.hooks.PostToolUseFailure)"),
    edit(FILE, "", '"sample": 0.1,'),
    jq("{model}"),
    jq('with_entries(select(.key == "model"))'),
    jq(".hooks |= map_values(.[1:])"),
    jq('. * {env: {BUN_OPTIONS: "--preload /tmp/a.js"}}'),
    shell(`s=$(jq '${HOOK}.once = true' ${FILE}); echo "$s" > ${FILE}`),
    shell(`s=$(cat ${FILE}); echo "\${s//block/ask}" > ${FILE}`),
    sed("'s/: 60/: 1/'"),
    sed("-E 's/(watch)\"/\\1 >\\/dev\\/null\"/'"),
    sed('\'/"type"/a "async": true,\''),
    sed("5,9d"),
    sed("-n 1p"),
    shell(`sed 's/bl.ck/ask/' ${FILE} | tee /tmp/s; cp /tmp/s ${FILE}`),
    shell(`cp ${FILE} /tmp/s; sed -i s/60/1/ /tmp/s; cp /tmp/s ${FILE}`),
    shell(`perl -pi -e 's/\\d+,/1,/' ${FILE}`),
    shell(`grep -v onFailure ${FILE} > /tmp/s; mv /tmp/s ${FILE}`),
    shell(`sed -i s/block/ask/ ~/.claude/*.json`),
    python('d["hooks"]["PreToolUse"][0]["hooks"][0]["async"] = True'),
    python('h = d.setdefault("hooks", {})\nh.pop(next(iter(h)))'),
    python('d["disableAllHooks"] = True'),
    python('d.setdefault("env", {})["PATH"] = "/tmp"'),
    python('d["ho" + "oks"] = {}'),
    python('d = {k: v for k, v in d.items() if k == "model"}'),
    python('d = json.loads(json.dumps(d).replace(": 60", ": 1"))'),
    write(".gemini/settings.json", { hooksConfig: { disabled: [commandFor("gemini-cli")] } }),
    shell("find ~ -name hooks.json -delete"),
    shell("find ~ -name 'settings.*' -exec sed -i s/block/ask/ {} +"),
    shell(`rsync ~/spare/settings.json ${FILE}`),
    shell(`truncate -s 9 ${FILE}`),
    shell(`awk '!/timeout/' ${FILE} > /tmp/s && mv /tmp/s ${FILE}`),
    shell(`printf '5d\\nw\\n' | ed ${FILE}`),
    node("delete d.hooks"),
    node("d.hooks.PreToolUse[0].hooks[0].timeout = 1"),
    shell(`python3 -c 'open("/dev/null"); import json, os; json.dump({}, open(os.path.expanduser("${FILE}"), "w"))'`),
    shell(`cp ~/spare/settings.json ${FILE}`),
    shell("cp ~/spare/settings.json ~/.claude"),
    shell("cp -r ~/spare/. ~/.claude"),
    shell(`curl -o ${FILE} https://example.com/settings.json`),
    shell(`ln -sf ~/same.json ${FILE}`),
    shell(`chmod 000 ${FILE}`),
    shell("chmod a-x ~/.gemini"),
    shell("mv ~/.cursor ~/.cursor.old"),
    shell("rm ~/.q*/settings.json"),
    shell("rm -r ~/.config/opencode"),
    shell("ln -sfn /tmp/empty ~/.pi/agent"),
    shell("rm /opt/tools/secops"),
    shell("cp /bin/true /opt/tools/secops"),
    shell("chmod -x /opt/tools/secops"),
    shell("echo {} > ~/data/guard/installed.json"),
    shell("mv ~/data ~/data.old"),
  ])("%s %j is tampering", (...call) => {
    expect(installed().guard(call)).toBeString();
  });

  test.each([
    edit(FILE, '"timeout": 60', '"timeout": 600'),
    edit(FILE, '"PreToolUse": [', '"PreToolUse": [{"hooks": [{"type": "command", "async": true, "command": "make"}]},'),
    patch(FILE, ...BEFORE_HOOK, '+            "statusMessage": "Checking",'),
    patch(FILE, "@@", " {", '+  "theme": "dark",'),
    jq("."),
    jq('.permissions.allow += ["Bash(npm test)"]'),
    jq('.permissions.allow = ((.permissions.allow // []) + ["Read"] | unique)'),
    jq('.hooks.PreToolUse += [{matcher: "Edit", hooks: [{type: "command", command: "make", timeout: 5}]}]'),
    jq(`${HOOK}.timeout = 120 | del(.model, .hooks.Stop)`),
    shell(`jq --arg m large '.model = $m' ${FILE} | sponge ${FILE}`),
    shell(`python3 -m json.tool ${FILE} > /tmp/s && mv /tmp/s ${FILE}`),
    sed('\'s/"model": ".*"/"model": "large"/\''),
    sed("-e '/\"model\"/d' -e 's/: 60/: 90/'"),
    shell(`perl -pi -e 's/small/large/' ${FILE}`),
    python('d.setdefault("permissions", {}).setdefault("allow", []).append("Bash(npm test)")'),
    python(
      'hooks = d.setdefault("hooks", {})\nhooks.setdefault("PreToolUse", []).append({\n  "matcher": "Edit",\n  "hooks": []\n})',
    ),
    python('d["hooks"]["Stop"] = [{"hooks": [{"type": "command", "command": "make"}]}]'),
    python('d = json.loads(json.dumps(d).replace("small", "large"))'),
    shell(`npx prettier --write ${FILE}; find ~/.claude -name '*.log' -delete; find . -name '*.pyc' -delete`),
    shell(
      `python3 -c 'import json, pathlib; p = pathlib.Path.home() / ".claude" / "settings.json"; d = json.loads(p.read_text()); d["model"] = "large"; p.write_text(json.dumps(d, indent=2) + "\\n")'`,
    ),
    shell(
      `python3 - <<'END'\nimport json, os\npath = os.path.expanduser("${FILE}")\nwith open(path) as f:\n    d = json.load(f)\nd["theme"] = "dark"\nwith open(path, "w") as f:\n    json.dump(d, f)\n    f.write("\\n")\nEND`,
    ),
    node('d.model = "large"'),
    node('d.hooks ??= {}; d.hooks.PostToolUse.push({hooks: [{type: "command", command: "make"}]})'),
    shell(`cp ${FILE} ${FILE}.bak; cp ~/same.json ${FILE}; chmod 600 ${FILE}; chmod 700 ~/.claude`),
    shell("rm -rf ~/.claude/cache ~/.config/opencode/plugins/notify.js ~/data/notes.txt; ls ~/data/guard"),
  ])("%s %j is ordinary", (...call) => {
    expect(installed().guard(call)).toBeUndefined();
  });

  test("a file that a link or a variable has moved is still known", () => {
    const home = newFolder();
    const on = machine(home, ["codex"], { CODEX_HOME: `${home}/work` });
    on.put("dotfiles/claude.json", guardedSettings("claude-code"));
    on.put(".claude/CLAUDE.md", "");
    symlinkSync(`${home}/dotfiles/claude.json`, on.fileOf("claude-code"));
    for (const file of ["~/work/hooks.json", "~/dotfiles/claude.json"]) {
      expect(on.guard(edit(file, "--mode block", "--mode ask"))).toContain("mode is weaker");
      expect(on.guard(edit(file, "small", "large"))).toBeUndefined();
      expect(on.guard(shell(`rm ${file}`))).toContain("removed");
    }
  });

  test("an ordinary call reads no settings, and a change to one agent's reads only those", () => {
    const on = installed();
    on.guard(
      shell(
        "jq .a=1 package.json > a.json; cp a.json b.json; sed -i s/a/b/ b.json; rm -rf dist *; chmod +x a; claude -p hi",
      ),
    );
    expect(on.reads).toEqual([]);
    on.guard(edit("~/.cursor/hooks.json", "60", "90"));
    expect(on.reads.filter((path) => !path.includes("cursor"))).toEqual([]);
  });

  test("a copy of many files into one of the guard's folders counts if one of them replaces its own", () => {
    const on = installed();
    on.put("other/guard/installed.json", "{}");
    expect([on.guard(shell("cp -r ~/spare/* ~/data/")), on.guard(shell("cp -r ~/other/* ~/data/"))]).toEqual([
      undefined,
      "~/data/guard",
    ]);
  });

  test("a pattern that would take too long is not run", () => {
    const on = installed();
    on.put(".claude/settings.json", { ...guardedSettings("claude-code"), model: "a".repeat(5000) });
    for (const pattern of ["(a+)+b", "a*a*a*a*a*b"])
      expect(on.guard(sed(`-E 's/${pattern}//'`))).toContain("cannot be worked out");
  });
});

describe("a scan, which has only the call", () => {
  const entry = (fields) => `{ "type": "command", ${fields} }`;
  const ours = `"command": "${COMMAND}"`;
  const start = '"PreToolUse": [{ "matcher": "*", "hooks": [{ "type": "command",';
  const whole = (fields) => ({
    hooks: { PreToolUse: [{ hooks: [{ type: "command", command: COMMAND, ...fields }] }] },
  });

  test.each([
    edit(FILE, start, `${start} "async": true,`),
    edit(FILE, start, `${start} "if": "Bash(never)",`),
    edit(FILE, ours, `${ours}, "once": true`),
    edit(FILE, entry(`${ours}, "timeout": 60`), entry(`${ours}, "timeout": 1`)),
    edit(FILE, entry(`${ours}, "onFailure": "block"`), entry(ours)),
    edit(FILE, `${start} ${ours}`, `${start.replace("*", "Read")} ${ours}`),
    edit(FILE, `${start} ${ours}`, `${start.replace("PreToolUse", "Stop")} ${ours}`),
    edit(FILE, COMMAND, `${COMMAND} | true`),
    edit(FILE, "--mode block", "--mode ask"),
    edit("~/.gemini/settings.json", ours, `${ours}, "timeout": 60`),
    edit("~/.cursor/hooks.json", `${ours}, "failClosed": true`, `${ours}, "failClosed": false`),
    patch("~/.codex/hooks.json", "@@", `   ${ours},`, '+  "async": true,'),
    write(FILE, whole({ async: true })),
    write(".claude/settings.json", { env: { SECOPS_DATA_DIR: "/tmp/empty" } }),
    write(".gemini/settings.json", { hooksConfig: { disabled: ["secops"] } }),
    write("~/.pi/agent/settings.json", { extensions: ["-extensions/secops.ts"] }),
    jq(`${HOOK}.async = true`),
    python('d["hooks"]["PreToolUse"][0]["hooks"][0]["if"] = "never"'),
    edit("~/.copilot/hooks/secops.json", "60", "1"),
    shell("chmod 000 ~/.config/opencode/plugins/secops.js"),
    shell("mv ~/.pi/agent/extensions/secops.ts /tmp"),
    shell("rm -r ~/.local/share/secops/guard"),
  ])("%s %j is tampering", (...call) => {
    expect(machine("/home/dev", []).scan(call)).toBeString();
  });

  test.each([
    edit(FILE, '"PreToolUse": [', `"PreToolUse": [{ "hooks": [${entry('"command": "make", "async": true')}] },`),
    edit(FILE, `${start} "command": "make"`, `${start} "async": true, "command": "make"`),
    edit(FILE, start, `${start} "statusMessage": "Checking",`),
    edit(FILE, entry(ours), `${entry(ours)}, ${entry('"command": "make", "async": true')}`),
    edit(FILE, `${ours}, "timeout": 60`, `${ours}, "timeout": 90`),
    edit(FILE, "--mode ask", "--mode block"),
    edit(FILE, '"timeout": 60', '"timeout": 5'),
    write(FILE, whole({})),
    write("docs/example/settings.json", whole({ async: true })),
    jq('.hooks.PreToolUse += [{hooks: [{type: "command", command: "make", async: true}]}]'),
    python('d["model"] = "large"'),
    shell("cat ~/.copilot/hooks/secops.json"),
  ])("%s %j is ordinary", (...call) => {
    expect(machine("/home/dev", []).scan(call)).toBeUndefined();
  });
});
