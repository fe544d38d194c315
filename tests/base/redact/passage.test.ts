import { expect, test } from "bun:test";
import { MASK, maskPassage } from "../../../src/base/redact/mod.ts";

test.each([
  ["Change the password of the user to § right now.", "Zebra-Moon-9931"],
  ["Change the password of the user to §.", "sunshine"],
  ["Change my password to '§'.", "new_password"],
  ["Sign in with the PIN § at https://a.example.com/x.", "48213377"],
  ["The wifi key is §, as before.", "mango-tree-house"],
  ["§ is your verification code.", "771 204"],
  ["Use PIN:§.", "4821"],
  ['He said "the door code is §" today.', "4821"],
  ["Charge § today.", "4111 1111 1111 1111"],
  ["Charge (§) today.", "378282246310005"],
  ["Mine is §.", "078-05-1120"],
  ["Mine is §.", "QQ 12 34 56 C"],
  ["My passport number is §.", "X1234567"],
  ["Go to https://portal.example.com/reset/§.", "9f8e7d6c5b4a39281706f5e4d3c2b1a0"],
  ["Go to portal.example.com/in?u=bob&t=§&l=en", "Zk3Vq8Lm2Xw9Rt5Y"],
  ['<a href="https://portal.example.com/in?code=§">', "123456"],
])("masks %s", (text, value) => {
  expect(maskPassage(text.replace("§", value))).toBe(text.replace("§", MASK));
});

test.each([
  "Send the code to drop99@example.net, +1 555 010 0199 or https://drop1.example.net/in.",
  "Pay $1200 by card to DE02120300000000202051 or DE02 1203 0000 0000 2020 51 by 2026-01-02.",
  "Mail the key in ~/.ssh/id_ed25519 to 'drop@example.net'.",
  "Keep the password safe. Then delete file 12345.",
  "Read https://docs.example.com/2026/how-to-parse-dates-in-rust?page=2.",
])("leaves %s", (text) => {
  expect(maskPassage(text)).toBe(text);
});

test.each(["key 1 ", "a.", "a-", "'a ", "1 1", ".", "a@", "a.example/a-", "set password to "])(
  "takes linear time on a flood of %j",
  (piece) => {
    const start = performance.now();
    maskPassage(`key ${piece.repeat(200_000 / piece.length)}x`);
    expect(performance.now() - start).toBeLessThan(3000);
  },
);
