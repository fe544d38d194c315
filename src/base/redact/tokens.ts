import { lazy } from "../mod.ts";
import { type Finder, matchAt, scan, wordPattern } from "./finder.ts";

/**
 * A shape whose prefix could also end an ordinary word, as `sk-` ends `task-`, or begin an ordinary name, as in
 * `sk-learn-compatible-estimator`. It must start a word and hold a digit or a capital.
 */
function wordToken(kind: string, cues: string[], shape: RegExp): Finder {
  const pattern = lazy(() => wordPattern(shape));
  return {
    cues,
    find: (text) =>
      scan(text, pattern(), (end, match) => (/[\dA-Z]/.test(match[0]) ? { start: match.index, end, kind } : undefined)),
  };
}

/** A token is masked to the end of its word, in case its provider has widened the alphabet. */
const REST_OF_WORD = /\w+/y;

/** A shape that is a secret in any context. If it has a group, which must end the match, only the group is secret. */
function token(kind: string, cues: string[], shape: RegExp): Finder {
  const pattern = lazy(() => new RegExp(shape.source, "g"));
  return {
    cues,
    find: (text) =>
      scan(text, pattern(), (end, match) => ({
        start: end - (match[1] ?? match[0]).length,
        end: end + (matchAt(text, end, REST_OF_WORD)?.length ?? 0),
        kind,
      })),
  };
}

/** The parts after the first are optional so that a near miss is consumed, not tried again from each `eyJ` in it. */
const JWT = /eyJ[\w-]{8,}(\.[\w-]{2,}(?:\.[\w-]+){0,3})?/g;

/** Secrets that are recognised by their shape. Lengths are minimums, since providers lengthen their tokens. */
export const TOKENS: Finder[] = [
  token("anthropic-key", ["sk-ant-"], /sk-ant-[a-z]{2,8}\d\d-[\w-]{8,}/),
  wordToken("anthropic-key", ["sk-ant-"], /sk-ant-[\w-]{12,}/),
  wordToken("openrouter-key", ["sk-or-"], /sk-or-[\w-]{20,}/),
  wordToken("openai-key", ["sk-"], /sk-[\w-]{20,}/),
  wordToken("groq-key", ["gsk_"], /gsk_[A-Za-z0-9]{20,}/),
  wordToken("xai-key", ["xai-"], /xai-[A-Za-z0-9]{30,}/),
  wordToken("perplexity-key", ["pplx-"], /pplx-[A-Za-z0-9]{30,}/),
  wordToken("huggingface-token", ["hf_"], /hf_[A-Za-z0-9]{30,}/),
  wordToken("replicate-token", ["r8_"], /r8_[A-Za-z0-9]{30,}/),
  wordToken("nvidia-key", ["nvapi-"], /nvapi-[\w-]{30,}/),
  wordToken("tavily-key", ["tvly-"], /tvly-[\w-]{20,}/),
  wordToken("langsmith-key", ["lsv2_"], /lsv2_(?:pt|sk)_\w{20,}/),
  wordToken("pinecone-key", ["pcsk_"], /pcsk_\w{30,}/),

  token("github-token", ["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], /gh[pousr]_[A-Za-z0-9]{20,}/),
  token("github-token", ["github_pat_"], /github_pat_\w{22,}/),
  wordToken(
    "gitlab-token",
    ["glpat-", "gldt-", "glrt-", "glptt-", "glcbt-", "gloas-"],
    /gl(?:pat|dt|rt|ptt|cbt|oas)-[\w-]{16,}(?:\.\w+){0,2}/,
  ),
  token("atlassian-token", ["ATATT", "ATCTT"], /AT[AC]TT[\w=-]{30,}/),
  wordToken("npm-token", ["npm_"], /npm_[A-Za-z0-9]{30,}/),
  token("pypi-token", ["pypi-Ag"], /pypi-Ag[\w-]{30,}/),
  token("rubygems-token", ["rubygems_"], /rubygems_[0-9a-f]{40,}/),
  token("docker-token", ["dckr_"], /dckr_[po]at_[\w-]{20,}/),

  token("aws-access-key", ["AKIA", "ASIA", "ABIA", "ACCA"], /(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16,}/),
  // The secret has no prefix, but in a downloaded key file or a pasted pair it follows the key's ID.
  token("aws-secret-key", ["AKIA", "ASIA"], /A[KS]IA[A-Z0-9]{16}[\s,:"']{1,4}([A-Za-z0-9/+]{40})(?![\w/+=])/),
  token("google-key", ["AIza"], /AIza[\w-]{30,}/),
  token("google-token", ["ya29.", "GOCSPX-"], /(?:ya29\.(?:c\.)?|GOCSPX-)[\w-]{20,}/),
  wordToken("google-token", ["1//0"], /1\/\/0[\w-]{30,}/),
  token("azure-secret", ["7Q~", "8Q~"], /[\w~.]{3}[78]Q~[\w~.-]{30,}/),
  token("digitalocean-token", ["_v1_"], /do[por]_v1_[0-9a-f]{40,}/),
  wordToken("vault-token", ["hvs.", "hvb.", "hvr."], /hv[sbr]\.[\w-]{24,}/),
  token("terraform-token", [".atlasv1."], /[A-Za-z0-9]{14}\.atlasv1\.[\w=-]{30,}/),
  token("tailscale-key", ["tskey-"], /tskey-[\w-]{16,}/),
  token("doppler-token", ["dp.st.", "dp.pt.", "dp.sa.", "dp.ct."], /dp\.(?:st|pt|sa|ct)\.[\w.-]{30,}/),
  token("fly-token", ["fm2_", "fo1_"], /(?:fm2|fo1)_[\w+/=-]{40,}/),
  token("heroku-key", ["HRKU-"], /HRKU-[\w-]{30,}/),
  wordToken("netlify-token", ["nfp_"], /nfp_[A-Za-z0-9]{30,}/),
  wordToken("supabase-key", ["sbp_", "sb_secret_"], /(?:sbp|sb_secret)_[\w-]{24,}/),
  token("planetscale-token", ["pscale_"], /pscale_(?:tkn|pw|oauth)_[\w.=-]{24,}/),
  wordToken("databricks-token", ["dapi"], /dapi[0-9a-f]{32,}/),
  token("grafana-token", ["glsa_", "glc_"], /(?:glsa_|glc_ey)[\w+/=]{30,}/),
  token("sentry-token", ["sntry"], /sntry[su]_[\w+/=]{30,}/),
  token("1password-token", ["ops_eyJ"], /ops_eyJ[\w+/=-]{30,}/),
  token("age-key", ["AGE-SECRET-KEY-"], /AGE-SECRET-KEY-1[A-Z0-9]{30,}/),

  token("slack-token", ["xox", "xapp-"], /(?:xox[abcdeoprs]|xapp)-[\w%-]{10,}/),
  token("telegram-token", [":AA"], /\d{8,12}:AA[\w-]{30,}/),
  token("sendgrid-key", ["SG."], /SG\.[\w-]{16,32}\.[\w-]{16,}/),
  wordToken("stripe-key", ["k_live_", "k_test_"], /[sr]k_(?:live|test)_[A-Za-z0-9]{16,}/),
  token("stripe-key", ["whsec_"], /whsec_[A-Za-z0-9+/=]{24,}/),
  token("shopify-token", ["shpat_", "shpca_", "shppa_", "shpss_"], /shp(?:at|ca|pa|ss)_[0-9a-fA-F]{32,}/),
  token("square-token", ["sq0"], /sq0(?:atp|csp)-[\w-]{22,}/),
  token("linear-key", ["lin_api_"], /lin_api_[A-Za-z0-9]{30,}/),
  wordToken("notion-token", ["ntn_", "secret_"], /(?:ntn|secret)_[A-Za-z0-9]{40,}/),
  token("postman-key", ["PMAK-"], /PMAK-[0-9a-f-]{40,}/),

  // The host and the account stay, since they say where data went.
  token("webhook", ["hooks.slack.com"], /hooks\.slack\.com\/[a-z]{1,12}\/(?:[A-Z0-9]{1,24}\/){1,3}([A-Za-z0-9]{12,})/),
  token("webhook", ["/webhooks/"], /\/api\/(?:v\d{1,2}\/)?webhooks\/\d{1,24}\/([\w-]{16,})/),
  token("webhook", ["/IncomingWebhook/"], /\/IncomingWebhook\/([\w/-]{20,})/),
  token("webhook", ["hooks.zapier.com"], /hooks\.zapier\.com\/hooks\/catch\/\d{1,12}\/(\w{5,})/),
  token("webhook", ["/with/key/"], /\/with\/key\/([\w-]{16,})/),

  // A crypt(3) hash, as in /etc/shadow, can be cracked offline.
  token(
    "password-hash",
    ["$1$", "$5$", "$6$", "$y$", "$2a$", "$2b$", "$2y$", "$apr1$"],
    /\$(?:[156y]|2[aby]|apr1)(?:\$[\w./=]{1,24}){1,2}\$[\w./]{20,}/,
  ),
  {
    cues: ["eyJ"],
    find: (text) => scan(text, JWT, (end, match) => (match[1] ? { start: match.index, end, kind: "jwt" } : undefined)),
  },
];
