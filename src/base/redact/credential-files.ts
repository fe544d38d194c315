/** Lines of credential files that have no `name=value` form, wherever they are read, written or echoed. */

import { type Finder, matchAt, scan } from "./finder.ts";
import type { Span } from "./secret.ts";
import { readValue, secretIn } from "./value.ts";

/** A pattern whose one group, which must end the match, is a password. */
function lineFinder(cues: string[], pattern: RegExp): Finder {
  return {
    cues,
    find: (text) =>
      scan(text, pattern, (end, { 1: password = "" }) =>
        secretIn(text, { start: end - password.length, text: password, quote: "", next: end }, "password"),
      ),
  };
}

const SECRET_MANIFEST = /kind: ["']?Secret\b/;
const DATA_BLOCK = /(?:^|\n|\\n) {0,16}(?:data|stringData):(?=\r?\n|\\n)/g;
const DATA_FIELD = /(?:\r?\n|\\n) {1,16}[\w.-]{1,100}: {1,8}/y;
const DATA_VALUE = /[^\s"'\\]{1,8192}/y;

/** Every value in the data of a Kubernetes Secret is one, whatever its name. */
function findManifestSecrets(text: string): Span[] {
  if (!SECRET_MANIFEST.test(text)) return [];
  return scan(text, DATA_BLOCK, (end) => {
    const spans: Span[] = [];
    for (let at = end, field = matchAt(text, at, DATA_FIELD); field; field = matchAt(text, at, DATA_FIELD)) {
      const value = readValue(text, at + field.length, DATA_VALUE);
      if (!value) break;
      const span = secretIn(text, value, "assignment");
      if (span) spans.push(span);
      at = value.next;
    }
    return spans;
  });
}

export const CREDENTIAL_FILES: Finder[] = [
  // .pgpass: host:port:database:user:password. A match in grep's output, file:line:text, has a file for its host.
  lineFinder(
    ["pgpass", ":*:", ":543", "432:", "433:", ":643", ":654", ":2506", ":26257:"],
    /(?<=^|[\s"'→]|\\[nt])[\w.*/-]{1,253}(?<!\.(?:go|[jt]sx?|py|rs|log|md|json)):(?:\d{4,5}|\*):(?:[A-Za-z_][\w-]{0,62}|\*):(?:[A-Za-z_][\w.@-]{0,62}|\*):((?:[^\s"'\\]|\\[^nrt"'\s]){1,256})/g,
  ),
  // redis.conf, and HAProxy's user lists.
  lineFinder(
    ["requirepass ", "masterauth ", "insecure-password "],
    /(?:requirepass|masterauth|insecure-password) \\?["']?([^\s"'\\]{4,256})(?=\\?["']|\r?\n|\\n| -|$)/g,
  ),
  // PPP's chap-secrets: client, server, secret, addresses.
  lineFinder(
    ["p-secrets"],
    /(?<=^|["'\n]|\\n)[\w.@-]{1,64}[ \t]{1,16}(?:\*|\w{2,5}tpd)[ \t]{1,16}"?([^\s"'\\]{1,256})/g,
  ),
  // .netrc on one line, with its fields in any order.
  lineFinder(["machine "], /\bmachine [\w-]{1,63}\.[\w.-]{1,190} password ([^\s"'\\]{1,256})/g),
  // XML settings, such as NuGet's: <add key="ClearTextPassword" value="…" />
  lineFinder(['" value='], /(?:password|secret|token|apikey)\\?" value=\\?"([^"\\\n]{1,512})/gi),
  // MySQL's SET PASSWORD.
  lineFinder(["set password"], /SET PASSWORD(?: FOR \S{1,128})? ?= ?(?:PASSWORD\()?'([^'\n]{1,256})/gi),
  // A MySQL DSN as Go writes it.
  lineFinder(["@tcp(", "@unix("], /(?<![\w.-])[\w.-]{1,64}:([^\s"'\\:]{1,128})(?=@(?:tcp|unix)\()/g),
  { cues: ["kind: Secret", 'kind: "Secret'], find: findManifestSecrets },
];
