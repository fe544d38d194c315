import { expect, test } from "bun:test";
import { writeMeta } from "../../../db/mod.ts";
import { answerMessage } from "../../../src/interfaces/chat/mod.ts";
import { sanitise, toTwiml } from "../../../src/interfaces/chat/reply-text.ts";
import { ScannedStore } from "./scanned-store.ts";

test.each([
  ["  Check\u00a0 MALWARE. ", "check malware"],
  ["\u200e“check exfiltration”\n", "check exfil"],
  ["Check both!", "check both"],
  ["check for malware and exfil?", "check both"],
  ["check", "check both"],
  ["Show ocf–3f2a.", "show OCF-3F2A"],
  ["show 3F2A", "show OCF-3F2A"],
  ["OCF—3F2A", "show OCF-3F2A"],
  ["show", "help"],
  ["show ocf", "help"],
  ["check constructor", "help"],
  ["close OCF-3F2A", "help"],
  ["", "help"],
])("%j means %s", (message, command) => {
  expect(answerMessage(undefined, message).command).toBe(command);
});

test("show takes a unique start of an ID, and says when it is not one", () => {
  using scanned = new ScannedStore();
  const [first, second] = [scanned.add("malware", "HIGH", "First"), scanned.add("malware")];
  const reply = (message: string): string => answerMessage(scanned.store, message).reply;
  expect(reply("show a01")).toStartWith(`HIGH ${first}\nFirst\nStatus: open, unreviewed`);
  expect(reply("show a01")).toContain("…and 2 more.");
  expect(reply("show a0")).toContain(`${first}, ${second}`);
  expect(reply("show b")).toContain("Cannot find");
});

test("an empty answer is an all-clear only after a recent scan", () => {
  using scanned = new ScannedStore();
  expect(answerMessage(scanned.store, "check exfil").reply).toStartWith("No open exfiltration findings.\nLast scan: ");
  writeMeta(scanned.store, "last_run_at", Date.UTC(2020, 0, 1));
  expect(answerMessage(scanned.store, "check exfil").reply).toStartWith("Warning: The last scan is stale");
});

test.each([
  ["*b* _i_ ~s~ `c` @all id_rsa", "∗b∗ ˍiˍ ∼s∼ ˋcˋ (at)all id_rsa"],
  ["https://a.example.com/x 192.0.2.7 a-.com a。com", "hxxps[://]a[.]example[.]com/x 192.0.2[.]7 a-[.]com a[.]com"],
  ["a\nb\0\u202e\uffff\ud800", "a\\nb\\x00\\u202e\ufffd\\ud800"],
])("telemetry %j is sanitised", (text, shown) => {
  expect(sanitise(text, 200)).toBe(shown);
});

test.each(["&", "😀", "</Message><Redirect>", "\x1b"])(
  "replies full of %j fit, and count what is left out",
  (piece) => {
    using scanned = new ScannedStore();
    for (let n = 0; n < 30; n++) scanned.add("malware", "CRITICAL", piece.repeat(400));
    const [check = "", show = ""] = ["check both", "show a01"].map((text) => answerMessage(scanned.store, text).reply);
    for (const document of [toTwiml(check), toTwiml(show)]) {
      expect(document.length).toBeLessThanOrEqual(1600);
      expect(document.isWellFormed()).toBe(true);
      expect(document).toMatch(/<Response><Message>(?:[^<>&\p{Cc}]|\n|&(?:amp|lt|gt);)+<\/Message><\/Response>$/u);
    }
    expect(check).toContain(`…and ${30 - (check.match(/OCF-/g)?.length ?? 0)} more.`);
  },
);

test("a secret that reached the store is still not sent", () => {
  using scanned = new ScannedStore();
  const secret = `ghp_${"aB3dE6gH9".repeat(4)}`;
  scanned.add("malware");
  scanned.store.sqlite.run("UPDATE findings SET title = ?", [`Sent ${secret}`]);
  const { reply } = answerMessage(scanned.store, "check malware");
  expect(reply).toContain("Sent ");
  expect(reply).not.toContain(secret.slice(4));
});
