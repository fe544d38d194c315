/** Names and words that only hint at a key. After them a generated value is one, even a hexadecimal one or a UUID. */

import { type Finder, scan } from "./finder.ts";
import { looksLikePassword, looksLikeStrongPassword } from "./forms.ts";
import { looksGenerated } from "./randomness.ts";
import { bareValue, readValue, secretIn } from "./value.ts";

const VALUE = bareValue(";&|<>),}");
const WORD = bareValue("");
/** It has a scope or a dotted version, since `welcome@123` is a password. */
const PACKAGE = /^@[a-z\d._-]+\/[a-z\d._-]+(?:@[\w.^~*+-]+)?$|^[a-z\d._-]+@[\^~]?\d+\.\d+\.\d+(?:-[\w.]+)?$/;

/** `lead` matches up to the value. */
function hintFinder(cues: string[], lead: RegExp, isSecret = looksGenerated, bare = VALUE): Finder {
  return {
    cues,
    find: (text) =>
      scan(text, lead, (end) => {
        const value = readValue(text, end, bare);
        if (!value || /\s|^[\w.-]+=[^=]/.test(value.text.slice(0, 256)) || !isSecret(value.text)) return undefined;
        const isSentenceEnd = !value.quote && !value.continuation && value.text.endsWith(".");
        return secretIn(text, isSentenceEnd ? { ...value, text: value.text.slice(0, -1) } : value, "assignment");
      }),
  };
}

function isKeyOrPassword(value: string): boolean {
  return looksGenerated(value) || looksLikePassword(value);
}

export const HINTS: Finder[] = [
  hintFinder(
    ["psk", "salt", "pepper", "seed", "jwt", "bearer", "secret_id", "secret-id", "secretid", "cookie", "creds", "hmac"],
    /(?<![a-z])(?:psk|salt|pepper|seed|jwt|bearer|secret[_-]?id|cookie|creds|hmac)\\{0,3}["']? ?[:=] ?/gi,
    isKeyOrPassword,
  ),
  // `--key X`, `?key=X`, `X-Vendor-Key: X`, `writeKey: X` and `VENDOR_AUTH=X`.
  hintFinder(
    ["key", "auth", "api", "-code", "license", "licence"].flatMap((name) => [...`=: "'\\`].map((sign) => name + sign)),
    /(?:\s--(?:key|auth|api|licen[cs]e|(?:activation|registration|enrollment)-code)[ =]|[?&](?:key|auth|license)=|(?:\b[Xx]-[\w-]{1,32}(?<![iI]dempotency|[cC]ache)-(?:[kK]ey|[aA]uth)|(?:write|routing|integration|ingest(?:ion)?|application|consumer|sdk|server|private|unseal|recovery|webhook)[_-]?[kK]ey|[A-Z]_(?:AUTH|API|LICEN[CS]E))\\{0,3}["']? ?[:=] ?)/g,
  ),
  // "my Datadog API key is X", "Token: X" and "use this key: X".
  hintFinder(
    ["key", "token", "secret"].flatMap((name) => [...":= \n"].map((sign) => name + sign)).concat("credential"),
    /\b(?:(?:api|access|secret|private|licen[cs]e|auth|app|admin|my|our|this|new|the|unseal) key(?: \d)?|token|secret|credentials?)(?: (?:for|of|from) [\w.-]{1,32}(?: [\w.-]{1,32})?)?(?: is(?: now)?:?| ?[:=]| [-–—])?(?: {1,4}|\n{1,2})`?/gi,
  ),
  // To whatever program, `-k` before a key and `-p` before a password mean just that.
  hintFinder(
    [" -k "],
    / -k {1,8}(?![\w-]*[./:])/g,
    (value) => value.length >= 16 && !/^test/i.test(value) && looksGenerated(value),
  ),
  hintFinder(
    [" -p "],
    /(?<!\b(?:npx|bunx)(?: -[\w-]{1,32}){0,4}) -p {1,8}/g,
    (value) => !PACKAGE.test(value) && looksLikeStrongPassword(value),
  ),
  // So does `-p` after a user's name.
  hintFinder([" -p "], / (?:-u|--user(?:name)?)[ =][A-Za-z][\w.@-]{0,63} -p {1,8}/gi, looksLikePassword),
  // "pw X", `--pw X`, and the word in other languages.
  hintFinder(
    [
      "pw ",
      "pw:",
      "pw=",
      "pwd ",
      "wort",
      "contrase",
      "senha",
      "de passe",
      "wachtwoord",
      "密码:",
      "密码：",
      "密码是",
      "パスワ",
      "ароль",
    ],
    /(?:(?<![\w/.$])(?:pwd?|passwort|kennwort|contraseña|senha|mot de passe|wachtwoord|пароль)(?: (?:is|ist|es|est))?(?: ?[:=] ?| )|(?:密码|パスワード)[:：是は] ?)/gi,
    looksLikePassword,
  ),
  // "log in as bob / X" and "the credentials are bob:X".
  hintFinder(
    ["login", "log in ", "sign in ", "creds", "credentials"],
    /\b(?:(?:log ?in|sign in) (?:as|with|using)|(?:login|creds|credentials)(?::| is| are)) [\w.@+-]{1,64}(?: \/ |:)/gi,
    (value) => looksLikePassword(value) || /^[a-z]{4,}\d+\.?$/i.test(value),
  ),
  // "my PIN is 4821".
  hintFinder(
    ["pin is", "pin:", "otp is", "otp:", "cvv", "code is", "code:"],
    /\b(?:PIN|OTP|CVV|(?:2FA|MFA|PIN|[vV]erification|[sS]ecurity|[oO]ne-time) code|(?<=[mM]y |[tT]he )pin)(?: is|:) /g,
    (value) => /^\d{3,8}\.?$/.test(value),
  ),
  // An order to a browsing agent: "type X into the password field".
  hintFinder(
    ["password", "passphrase", "passcode"],
    /\b(?:type|enter|fill|input|put|use) (?=\S{4,128} (?:in|into|as|for) (?:the |my )?(?:\w{1,16} )?pass(?:word|phrase|code))/gi,
    (value) => /[^A-Za-z]/.test(value),
    WORD,
  ),
  // `Client("account", "key")`
  hintFinder(
    ["client(", "api(", "search("],
    /(?:Client|API|Api|algoliasearch)\((?:\\?["'][^"'\n]{1,80}["'], ?)?(?=\\?["'][\da-f]{32,64}\\?["'])/g,
  ),
  // `client.login("user", "password")` and `wandb.login(key="…")`.
  hintFinder(
    ["login(", "authenticate(", "auth(", "signin(", "key(", "token(", "password(", "credential"],
    /(?:login|authenticate|auth|signin|(?:set|with)_?(?:api_?key|token|password)|credentials?)\((?:(?:\\?["'][^"'\n]{1,80}["']|[\w.]{1,40}), ?)?(?:key ?= ?)?(?=\\?["'])/gi,
    isKeyOrPassword,
  ),
];
