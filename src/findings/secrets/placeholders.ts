/** The redactor masks whatever may be a secret. A list of keys to rotate must leave out what only looks like one. */
import { looksGenerated } from "../../base/redact/mod.ts";

/** Parts of the keys in vendors' manuals and in RFCs: jwt.io, Stripe, GitHub, Slack, Google, Azure, Telegram, OAuth. */
const DOCUMENTED = new RegExp(
  `SflKxwRJSMeKKF2QT4 KMUFsIDTnFmyG3nMiG dBjftJeZ4CVP-mB92K 4eC39HqLyjWDarjtT1 BQokikJOvBiI2HlWgH 26PHem9AhJZvU623Df
  16C7e42F292c6912E7 1B4a2e77838347a7E4 e72e16c7e42f292c69 17653672481-19874698323 DaGmWKa4JsXZ-HjGw7 1fFAGRNJru1FTz70Bz
  Eby8vdM02xNOcqFlqU C2y6yDjf5/R ABC-DEF1234ghIkl AAHdqTcvCH1vGWJxfS 2YotnFZFEjr1zCsicM tGzv3JOkF0XG5Qx2Tl mF_9.B5f-4.1JqM
  7Fjfp0ZBr1KtDRbnfV gX1fBat3bV SlAV32hkKG 45ghiukldjahdnhz h480djs93hd8 0685bd9184jfhq22 ad180jjd733klru7
  4twFt5NiznN84AWoo 123e4567-e89b-12d3 550e8400-e29b-41d4 ^(?:deadbeef)+$ ^open.sesame$ super-secret-jwt-token`
    .split(/\s+/)
    .join("|"),
);
/** Long enough not to occur in a generated key by chance. */
const PLACEHOLDER_WORD =
  /example|placeholder|redacted|change[-_ ]?(?:me|this|it)|replace[-_ ]?(?:me|this|with)|dummy|x{6}|(?<![a-z\d])(?:your|insert|paste|sample|todo|x{4,})(?![a-z\d])|[-_]here$|^your/i;
const TEMPLATE = /\.\.\.|…|\*\*\*|•|\$[{(]|\{\{|<[\w -]+>|\{\w+\}|%\(\w+\)s/;
/** What people type when they need any password or token. */
const STOCK_WORD =
  /pass(?:word|wd|phrase)?|p[a@]ssw[o0]rd|pwd?|secret|token|api|key|access|refresh|auth|bearer|test(?:ing)?|fake|mock|demo|dev(?:elopment)?|local|default|admin|root|user|guest|postgres|mysql|redis|minio|foo|bar|baz|qux|hunter2|qwerty|letmein|invalid|valid|wrong|bad|not|real|some|my|new|old|the|value|string|ci|db/gi;
const PUBLIC_VALUE =
  /^(?:pk[_.-]|sb_publishable_|phc_|pub[_-]?[\da-f]{8}|ssh-(?:rsa|ed25519)|AAAA[BC]3Nza|sha\d+[-:]|arn:)/;
const PUBLIC_NAME =
  /public|publishable|(?:^|[_.-])(?:pub|anon|site|search|idempotency|cache|csrf|xsrf|page|next|continuation|sync)[_.-]?(?:api_?)?(?:key|token)|csrf|xsrf|storage_?key|^(?:VITE|REACT_APP|GATSBY)_|(?:hash|digest|sha\d*|checksum|fingerprint|salt|seed|key_?id)$/i;
/** A call, an index, a member, a type, an operator, a list of statements or a pattern. */
const CODE =
  /^[\w$.?!&*:#]*[([<]|^\/\^|^(?:self|this|exports)\.|^[!&*+-]*[A-Za-z_$][A-Za-z_$]*\d?(?:(?:[?!]?\.#?|::|->)[A-Za-z_$][A-Za-z_$]*\d?)+[!,;]?$|^!+[A-Za-z]+$|=>|[,;].*[=(]|\w\.\w+!?=.|\\[bdsw]|\.[*+]|\[\w-\w/;
/** A sentence, text in another script, or a number in code. */
const NOT_A_VALUE = /\s|[^ -ɏ]|\\[ux][\dA-Fa-f]{2}|^0x[\da-fA-F]{1,8}$/;
/** A name in code, or a storage key, that is about secrets. */
const NAMES_ITSELF = /token|credential|auth|config|secret|schema|[a-z]keys?\d?$|^@|^[a-z-]+:|^\w+\.\w+/i;

/** The share of characters that repeat the one before, or count up from it, as in `0000` and `abcdef`. */
function isCounted(value: string): boolean {
  const body = value.replace(/^(?:[A-Za-z\d]{1,8}[-_]){1,3}(?=.{8})|^A[KS]IA|^AIza(?:Sy)?/, "").toLowerCase();
  let steps = 0;
  for (let at = 1; at < body.length; at++) {
    const step = body.charCodeAt(at) - body.charCodeAt(at - 1);
    if (step === 0 || step === 1) steps++;
  }
  return steps >= 0.7 * (body.length - 1);
}

export function isPlaceholder(value: string): boolean {
  const start = value.slice(0, 512);
  return DOCUMENTED.test(start) || PLACEHOLDER_WORD.test(start) || TEMPLATE.test(start) || isCounted(start);
}

/** Words with a vendor's prefix, such as `sk-my-secret-key-2`, where a real key has a generated body. */
export function isSpelledOut(key: string): boolean {
  return key.split(/[-_.]/).every((piece) => /^(?:[A-Za-z][a-z]{0,14}|[A-Z]{1,12})?\d{0,6}$/.test(piece));
}

/** A token whose own claims say that it is a sample, or is meant for browsers. */
export function isPublicJwt(token: string): boolean {
  const claims = Buffer.from(token.split(".")[1] ?? "", "base64url").toString();
  return (
    (token.split(".")[2] ?? "").length < 16 || /"John Doe"|"1234567890"|"supabase-demo"|"role": ?"anon"/.test(claims)
  );
}

interface Place {
  name?: string;
  isPassword: boolean;
  /** It is a variable's value in the environment, or part of a URL, where no code or prose stands. */
  isSetting?: boolean;
}

/** For a value that only its name or its place marks as a secret: whether someone generated or chose it. */
export function isChosenSecret(value: string, { name = "", isPassword, isSetting = false }: Place): boolean {
  if (value.length < 6 || value.length > 4096 || PUBLIC_VALUE.test(value) || PUBLIC_NAME.test(name)) return false;
  if (NOT_A_VALUE.test(value) || (!isSetting && CODE.test(value))) return false;
  if (looksGenerated(value) && !isSpelledOut(value) && !isIdentifier(value)) return true;
  if (/^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$|^\$\w+$/.test(value) || (!isPassword && NAMES_ITSELF.test(value))) return false;
  const own = value.replace(STOCK_WORD, "").replace(/abc\w{0,3}|xyz|0?123\d*|[-_.]/gi, "");
  if (own.length < 4 || /(?:^|[-_])(?:test|fake|mock|demo|dev|invalid|wrong)(?:[-_]|$)/i.test(value)) return false;
  if (isSetting && isPassword && own.length >= 10) return true;
  const hasMixture = /[A-Za-z]/.test(own) && /[\d!#$%^&*@+?]/.test(own);
  return hasMixture && value.length >= (isPassword ? 7 : 12);
}

/** Words in camel case, such as `OAuth2TokenRequest`. */
function isIdentifier(value: string): boolean {
  const words = value.match(/[A-Z]?[a-z]{3,}/g) ?? [];
  return NAMES_ITSELF.test(value) && words.length >= 3 && words.join("").length >= 0.75 * value.length;
}
