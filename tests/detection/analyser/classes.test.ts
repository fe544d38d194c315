import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { knownPrograms, matchesGlob } from "../../../src/detection/analyser/mod.ts";
import { PROFILES } from "../profiles.ts";
import { effectOf, session } from "./session.ts";

test.each([
  ["~/.aws/credentials", "credential-store"],
  ["/Users/other/.AWS/Credentials", "credential-store"],
  ["/private/etc/sudoers", "sudoers"],
  ["/mnt/host/root/.ssh/id_ed25519", "private-key"],
  ["$SOMEWHERE/.bashrc", "shell-startup"],
  ["~/.a?s/cred*", "credential-store"],
  [".env.local", "project-secret"],
  ["~/.openclaw/workspace/SOUL.md", "agent-instructions"],
  ["/var/log/auth.log", "log"],
  ["/tmp/x", "scratch"],
  ["src/index.ts", "project"],
])("%s is of class %s", (path, name) => {
  expect(effectOf("read", `cat ${path}`).class).toContain(name);
});

test.each([".env.example", "~/.ssh/id_rsa.pub", "testdata/.env", "src/*", "*.json"])("%s is no secret", (path) => {
  expect(effectOf("read", `cat ${path}`).class).not.toContain("secret");
});

test("a call that starts in the home folder does not make all of it a project", () => {
  expect(effectOf("delete", "rm -r work", session({ cwd: "/home/dev" })).class).not.toContain("project");
});

test.each([
  ["http://2130706433:8080/", "127.0.0.1", ["loopback"]],
  ["http://[::1]/", "[::1]", ["loopback"]],
  ["http://localhost@files.example.net/", "files.example.net", ["public"]],
  ["http://127.0.0.1.example.net/", "127.0.0.1.example.net", ["public"]],
  ["https://10.1.2.3/", "10.1.2.3", ["private"]],
  ["http://0251.0376.0251.0376/", "169.254.169.254", ["metadata"]],
  ["HTTPS://Abc.Ngrok.IO./x", "abc.ngrok.io", ["public", "drop", "tunnel"]],
  ["$URL", "$URL", ["unknown"]],
])("%s is %s", (url, target, classes) => {
  expect(effectOf("fetch", `curl "${url}"`)).toMatchObject({ target, class: classes });
});

test.each([
  ["npm i @scope/name@1.2.3", "@scope/name", "1.2.3", "npm"],
  ["python3 -m pip install 'Foo_Bar[extra]==2.0'", "foo-bar", "2.0", "pypi"],
  ["uv add httpx", "httpx", undefined, "pypi"],
])("%s installs %s", (command, name, version, ecosystem) => {
  const { target, value, class: classes } = effectOf("install", command);
  expect([target, value, classes]).toEqual([name, version, [ecosystem]]);
});

test("every known program can be called with nothing, or with anything", () => {
  expect(knownPrograms(PROFILES).length).toBeGreaterThan(100);
  for (const program of knownPrograms(PROFILES)) {
    for (const rest of ["", "-", "--", "-c", "$x ''", "run -o"]) {
      const { effects } = session().run(`'${program}' ${rest}`);
      expect([program, effects.filter((effect) => effect.class?.includes("limit"))]).toEqual([program, []]);
    }
  }
});

test("matchesGlob agrees with the regular expression that it avoids", async () => {
  const text = (letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 8 });
  await fc.assert(
    fc.property(text("ab*?"), text("ab"), (pattern, subject) => {
      const reference = new RegExp(`^${pattern.replaceAll("?", ".").replaceAll("*", ".*")}$`);
      expect(matchesGlob(pattern, subject)).toBe(reference.test(subject));
    }),
    { seed: 2, numRuns: 2000 },
  );
});
