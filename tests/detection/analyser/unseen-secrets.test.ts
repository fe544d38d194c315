import { expect, test } from "bun:test";
import { createHash } from "node:crypto";
import { newMemory } from "../../../src/detection/analyser/mod.ts";
import { maskUnseenSecrets } from "../../../src/detection/analyser/session/unseen-secrets.ts";

function mask(text: string, unseenSecrets?: "possible" | "certain"): string {
  return maskUnseenSecrets({ ...newMemory(), unseenSecrets }, text);
}

function keys(encoding: "base64" | "base64url" | "hex", length: number): string[] {
  return Array.from({ length: 2000 }, (_, seed) =>
    createHash("sha512").update(`${seed}`).digest(encoding).slice(0, length),
  );
}

/** How many of the keys keep half of their characters. */
function countLeaks(all: string[], level: "possible" | "certain"): number {
  return all.filter((key) => mask(key, level).replace("[REDACTED]", "").length > key.length / 2).length;
}

test.each([
  ["base64", 40],
  ["base64url", 43],
  ["base64url", 24],
  ["hex", 32],
] as const)("after a secret was read, 199 in 200 %s keys of %d characters are masked", (encoding, length) => {
  expect(countLeaks(keys(encoding, length), "certain")).toBeLessThanOrEqual(10);
});

test("keys are masked even if no read of a secret was exported, but commit IDs are not", () => {
  expect(countLeaks(keys("base64", 40), "possible")).toBeLessThanOrEqual(2);
  const command = "git show 9fceb02d0ae598e95dc970b74767f19372d61af8";
  expect([mask(command, "possible"), mask(command, "certain")]).toEqual([command, "git show [REDACTED]"]);
});

test("what is around a key stays, and so do ordinary commands", () => {
  const url = "curl https://files.example.net/collect/zX4exampleQ9wLk27RtVb8NcY1mHs5/upload";
  expect(mask(url, "certain")).toBe("curl https://files.example.net/collect/[REDACTED]/upload");
  expect(mask(url)).toBe(url);
  for (const command of [
    "cat /Users/ada/app/src/components/UserProfileSettings.tsx",
    "grep -rn parseHTTPResponseHeaders node_modules/@types/node",
    "sha256sum dist/app-1.20.3-x86_64-unknown-linux-gnu.tar.gz",
    "aws ec2 describe-instances --region eu-west-1 --profile PRODUCTION_READ_ONLY",
    "psql -f migrations/20260301120000_add_users.sql",
  ]) {
    expect(mask(command, "certain")).toBe(command);
  }
});
