import { type Finder, scan } from "./finder.ts";
import { looksRandom } from "./harmless.ts";
import type { Span } from "./secret.ts";
import { bareValue, readValue, secretIn } from "./value.ts";

/** Up to the authority's last `@`, because people leave one unescaped in a password. */
const USERINFO = /:(?:\\?\/){2}([^\s"'`/\\]{1,512})@/g;
/** A slash in a password is not valid in a URL, but people write it. Digits after the colon mean a port instead. */
const USERINFO_WITH_SLASH = /:\/\/([\w.-]{1,64}:(?![\d$]|\{)[\w+=!-]{1,64}\/[\w+/=!-]{0,64})@/g;

/** Query parameters whose names mean a secret only in a URL. The others are found as assignments. */
const PARAMETER = /[?&](?:(sig|signature|x-(?:amz|goog)-signature|sessionid)|code|appid|jwt)=/gi;
const PARAMETER_VALUE = bareValue(";&|<>)#");

function userinfoSecret(text: string, end: number, userinfo: string): Span | undefined {
  const start = end - 1 - userinfo.length;
  const colon = userinfo.indexOf(":");
  const password = colon < 0 ? "" : userinfo.slice(colon + 1);
  // A token may stand as the user name, with no password or a fixed one.
  if (password === "" || password === "x-oauth-basic") {
    const user = colon < 0 ? userinfo : userinfo.slice(0, colon);
    const isToken = (looksRandom(user) && !user.includes("=")) || /^[0-9a-f]{32,}$/.test(user);
    return isToken ? { start, end: start + user.length, kind: "url-token" } : undefined;
  }
  return secretIn(text, { start: start + colon + 1, text: password, quote: "", next: end }, "password");
}

/** Credentials in a URL's authority, and signatures in its query. */
export const URLS: Finder[] = [
  {
    cues: ["://", ":\\/"],
    find: (text) =>
      text.includes("@")
        ? [USERINFO, USERINFO_WITH_SLASH].flatMap((pattern) =>
            scan(text, pattern, (end, match) => userinfoSecret(text, end, match[1] ?? "")),
          )
        : [],
  },
  {
    cues: ["sig=", "signature=", "sessionid=", "code=", "appid=", "jwt="],
    find: (text) =>
      scan(text, PARAMETER, (end, match) => {
        const value = readValue(text, end, PARAMETER_VALUE);
        return value && (match[1] || looksRandom(value.text)) ? secretIn(text, value, "url-token") : undefined;
      }),
  },
];
