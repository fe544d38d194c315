/** Keys that are a vendor's prefix and a generated body. Formats that need more than that are in tokens.ts. */

import { lazy } from "../mod.ts";
import { type Finder, scan, wordPattern } from "./finder.ts";
import { looksGenerated } from "./randomness.ts";

/**
 * On each line: the kind, the least length of the body, and the prefixes. `+` after the length allows base64 and `.`
 * allows dots. Only a kind that ends in `-key` or `-token` is reported when it is committed, so keys that are meant
 * for browsers have another ending.
 */
const VENDORS = `
bedrock-key 40+ ABSK bedrock-api-key-
vercel-token 20 vcp_ vci_ vca_ vcr_ vck_ vercel_blob_rw_
cloudflare-token 30 cfut_ cfat_ cfk_ cfast_
figma-token 30 figd_ figu_ figr_ figo_
posthog-key 30 phx_ phs_ pha_ phr_
posthog-project 30 phc_
gitlab-token 20. glft- glsoat- glimt- glagent- glffct- glwt- glrtr- GR1348941
cerebras-key 40 csk-
together-key 30 tgp_v1_
anyscale-key 24 esecret_
jina-key 40 jina_
llamacloud-key 40 llx-
e2b-key 32 e2b_
browserbase-key 20 bb_live_ bb_test_
apify-token 30 apify_api_
wandb-key 40 wandb_v1_
runpod-key 30 rpa_
daytona-key 40 dtn_
context7-key 30 ctx7sk-
google-key 40 AQ.Ab
alibaba-access-key 12 LTAI
tencent-access-key 32 AKID
yandex-key 35 AQVN y0_Ag y0__
render-key 24 rnd_
netlify-token 30 nfc_ nfo_ nfu_ nfb_
neon-key 40 napi_
neon-password 12 npg_
aiven-password 16 AVNS_
cockroach-key 40 CCDB1_
xata-key 30 xau_
deno-token 30 ddp_ ddo_ ddw_
fly-token 40+ fm1r_ fm1a_
pulumi-token 40 pul-
doppler-token 30. dp.scim. dp.audit. dp.said.
prefect-key 30 pnu_ pnb_
dbt-token 30 dbtc_ dbtu_
circleci-token 40 CCIPAT_ CCIPRJ_
buildkite-token 30. bkua_ bkaa_ bkct_ bkar_
bitbucket-token 28 ATBB BBDC-
jfrog-token 50+ AKCp cmVmdGtuOj
sonar-token 40 squ_ sqp_ sqa_ sqco_
sourcegraph-token 40 sgp_
openshift-token 40 sha256~
clojars-token 60 CLOJARS_
newrelic-key 24 NRAK- NRII- NRIQ- NRAA- NRRA-
datadog-key 30 ddpat_ ddapp_
dynatrace-token 60. dt0c01. dt0s01. dt0s02. dt0s16.
honeycomb-key 50 hcaik_ hcxik_ hcamk_ hcxmk_
axiom-token 36 xaat- xapt-
logfire-token 30 pylf_v1_
inngest-key 40 signkey-prod- signkey-test-
trigger-key 20 tr_dev_ tr_prod_ tr_stg_ tr_pat_
brevo-key 64 xkeysib- xsmtpsib-
mailersend-key 60 mlsn.
hubspot-token 36 pat-na1- pat-na2- pat-eu1-
typeform-token 40 tfp_
contentful-token 40 CFPAT-
readme-key 60 rdme_
frameio-token 60 fio-u-
adobe-key 32 p8e-
paddle-key 40 pdl_live_apikey_ pdl_sdbx_apikey_
polar-token 30 polar_oat_ polar_pat_
shippo-token 40 shippo_live_ shippo_test_
easypost-key 50 EZAK EZTK
duffel-token 40 duffel_live_ duffel_test_
flutterwave-key 30 FLWSECK- FLWSECK_TEST-
plaid-token 36 access-production- access-development- access-sandbox-
linear-key 30 lin_oauth_
mapbox-token 60. sk.eyJ
dropbox-token 100. sl.u. sl.B
zuplo-key 40 zpka_
mercadopago-token 50 APP_USR-
wakatime-key 36 waka_`;

/** Formats whose prefix alone says too little: the kind, the cues and the shape. A group must look generated. */
const SHAPES: [kind: string, cues: string[], shape: RegExp][] = [
  ["resend-key", ["re_"], /(?<![_-])re_((?:[A-Za-z\d]{8}_)?[A-Za-z\d]{22,})/],
  ["fireworks-key", ["fw_"], /(?<![_-])fw_([A-Za-z\d]{22,})/],
  ["firecrawl-key", ["fc-"], /(?<![_-])fc-[\da-f]{32}\b/],
  ["crates-token", ["cio"], /(?<![_+/-])cio([A-Za-z\d]{32})(?![\w+/-])/],
  ["nuget-key", ["oy2"], /(?<![_+/-])oy2([a-z\d]{43})\b/],
  ["square-token", ["EAAA"], /(?<![_+/-])EAAA([\w-]{60})(?![\w+/=-])/],
  ["facebook-token", ["EAA"], /(?<![_+/-])EAA([B-Za-z][A-Za-z\d]{90,})(?![\w+/=-])/],
  ["launchdarkly-key", ["sdk-"], /(?<![_/-])sdk-[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/],
  ["cloudflare-token", ["v1.0-"], /v1\.0-[\da-f]{24}-[\da-f]{100,}/],
  ["deepl-key", [":fx"], /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}:fx\b/],
  ["salesforce-token", ["!AQ", "!AR"], /00D[A-Za-z\d]{12,15}!A[QR][\w.]{40,}/],
  ["mailchimp-key", ["-us"], /[\da-f]{32}-us\d{1,2}\b/],
  ["mailgun-key", ["key-"], /(?<![\w-])key-[\da-f]{32}\b/],
  ["airtable-token", ["pat"], /pat[A-Za-z\d]{14}\.[\da-f]{64}/],
  ["azure-key", ["JQQJ99"], /[A-Za-z\d]{52}JQQJ99[A-Za-z\d]{18,}={0,2}/],
  [
    "azure-key",
    ["+ASt", "+ACR", "ACDb", "AzCa", "AzFu"],
    /[\w+/-]{33,76}(?:\+ASt|\+ACR|ACDb|AzCa|AzFu)[\w+/-]{5,6}={0,2}(?![\w+/])/,
  ],
  [
    "password-hash",
    ["$argon2", "$scrypt$", "$pbkdf2"],
    /\$(?:argon2(?:id?|d)|scrypt|pbkdf2[\w-]{0,8})\$[\w$=,+/.]{30,}/,
  ],
  ["password-hash", ["pbkdf2_sha", "SCRAM-SHA-256$"], /(?:pbkdf2_sha\d{1,3}|SCRAM-SHA-256)\$\d[\w$=:+/.]{30,}/],
  ["password-hash", ["{SHA}", "{SSHA"], /\{S?SHA\d{0,3}\}[A-Za-z\d+/]{26,}={0,2}/],
];

function shapeFinder(kind: string, cues: string[], shape: () => RegExp): Finder {
  const pattern = lazy(() => wordPattern(shape()));
  return {
    cues,
    find: (text) =>
      scan(text, pattern(), (end, match) =>
        match[1] === undefined || looksGenerated(match[1]) ? { start: match.index, end, kind } : undefined,
      ),
  };
}

function bodyPattern(prefixes: string[], length: string): RegExp {
  const starts = prefixes.map((prefix) => prefix.replaceAll(".", "\\.")).join("|");
  const least = Number.parseInt(length, 10);
  if (length.endsWith("+")) return new RegExp(String.raw`(?:${starts})([\w+/-]{${least},}={0,2})`);
  if (length.endsWith(".")) return new RegExp(String.raw`(?:${starts})([\w.-]{${least - 1},}[\w-])`);
  // A prefix of a few letters also occurs inside other generated text, and at the end of other names.
  const isShort = prefixes.some((prefix) => prefix.length < 5);
  return new RegExp(String.raw`${isShort ? String.raw`(?<![\w+/-][_+-])` : ""}(?:${starts})([\w-]{${least},})`);
}

export function vendorKeyFinders(): Finder[] {
  const prefixed = VENDORS.trim()
    .split("\n")
    .map((line) => {
      const [kind = "", length = "", ...prefixes] = line.split(" ");
      return shapeFinder(kind, prefixes, () => bodyPattern(prefixes, length));
    });
  return [...prefixed, ...SHAPES.map(([kind, cues, shape]) => shapeFinder(kind, cues, () => shape))];
}
