import { expect, test } from "bun:test";
import { groupValues } from "../../../src/findings/secrets/aws.ts";
import { findCredentials } from "../../../src/findings/secrets/mod.ts";
import { findProvider } from "../../../src/findings/secrets/providers.ts";
import { AWS_ID, AWS_SECRET, GITHUB, OTHER_AWS_ID, OTHER_AWS_SECRET } from "./keys.ts";

const GOOGLE = ["AIza", "Syq7Lm2Xc9Vb4Nz8Kd1Wf6Hs3Jt5Rp0YaG2"].join("");
const find = (text: string) => findCredentials(text, { isTyped: true, hasMasks: true });
const encode = (claims: object): string => Buffer.from(JSON.stringify(claims)).toString("base64url");
const jwt = (claims: object): string => `${encode({ alg: "HS256" })}.${encode(claims)}.q7Lm2Xc9Vb4Nz8Kd1Wf6Hs3Jt5`;

test.each([
  [`GITHUB_TOKEN=${GITHUB}`, "github-token"],
  [`the key is ${AWS_ID}`, "aws-access-key"],
  ["DATABASE_URL=postgres://app:Tr0mb0ne-Lake@db.example.com/shop", "password"],
  ["DB_PASSWORD=marmaladelighthouse", "password"],
  ['password: "Vk3!mQ9z"', "password"],
  ["curl -H 'X-Api-Key: 7c1e9b42d05f48a3b6e2c7d91f0a5e38' https://example.com", "secret"],
  ["Cookie: theme=dark1234567; session=q7Lm2Xc9Vb4Nz8Kd1Wf6", "cookie"],
  [jwt({ role: "service_role" }), "jwt"],
  ["./deploy.sh acme_sk_q7Lm2Xc9Vb4Nz8Kd1Wf6Hs3Jt5Rp0Ya", "secret"],
  ["api_key = q7Lm2X…p0Ya", "secret"],
  [`AUTH_DOMAIN=shop.firebaseapp.com\nGEMINI_API_KEY=${GOOGLE}`, "google-key"],
])("%s is listed", (text, kind) => {
  expect(find(text).map((found) => found.kind)).toEqual([kind]);
});

test.each([
  "aws_access_key_id = AKIAIOSFODNN7EXAMPLE\naws_secret_access_key = wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY",
  jwt({ sub: "1234567890", name: "John Doe" }),
  jwt({ iss: "supabase", role: "anon" }),
  `GH_TOKEN=ghp_${"x".repeat(36)}`,
  "GH_TOKEN=ghp_abcdefghijklmnopqrstuvwxyz0123456789",
  "OPENAI_API_KEY=sk-your-openai-api-key-goes-here-1",
  "OPENAI_API_KEY=sk-my-local-proxy-key-2024",
  `GH_TOKEN=${GITHUB.slice(0, 30)}...`,
  "API_KEY=$API_KEY2 PASSWORD=<password> TOKEN={{ secrets.TOKEN }}",
  "POSTGRES_PASSWORD=postgres\nADMIN_PASSWORD=changeme123\nJWT_SECRET=test-secret-42",
  "postgres://user:password123@localhost/app",
  "API_KEY=123e4567-e89b-12d3-a456-426614174000",
  `{ apiKey: "${GOOGLE}", authDomain: "shop.firebaseapp.com" }`,
  `NEXT_PUBLIC_FIREBASE_API_KEY=${GOOGLE}`,
  "STRIPE_KEY=pk_live_q7Lm2Xc9Vb4Nz8Kd1Wf6Hs3J",
  "RECAPTCHA_SITE_KEY=6Lq7Lm2Xc9Vb4Nz8Kd1Wf6Hs3Jt5Rp0Ya",
  "password_hash = $2b$12$q7Lm2Xc9Vb4Nz8Kd1Wf6Hs3Jt5Rp0Yaq7Lm2Xc9Vb4Nz8Kd1Wf6Hs",
  `https://s3.example.com/a?X-Amz-Credential=${AWS_ID}%2F2026&X-Amz-Signature=7c1e9b42d05f48a3b6e2c7d91f0a5e38`,
  "const clientSecret = this.#options.clientSecret;\ntokenInput: CreateOAuth2TokenRequestBody",
  String.raw`"API Key \u5DF2\u5B58\u50A8\u5728"`,
  "git show 7c1e9b42d05f48a3b6e2c7d91f0a5e387c1e9b42 q7Lm2Xc9Vb4Nz8Kd1Wf6Hs3Jt5Rp0Ya",
])("%s is left out", (text) => {
  expect(find(text)).toEqual([]);
});

function values(texts: string[]): string[] {
  return [
    ...new Set(
      texts.map((text) =>
        find(text)
          .map(({ value }) => value)
          .join(),
      ),
    ),
  ];
}

test("a password is one value however it is quoted or escaped", () => {
  const spellings = [
    "DB_PASSWORD='Vk3/mQ9z@x'",
    String.raw`{\"password\":\"Vk3\/mQ9z\u0040x\"}`,
    "mysql://app:Vk3%2FmQ9z%40x@db.example.com",
    `Authorization: Basic ${btoa("app:Vk3/mQ9z@x")}`,
  ];
  expect(values(spellings)).toEqual(["Vk3/mQ9z@x"]);
});

test.each([GITHUB, "q7Lm2Xc9Vb4Nz8Kd1Wf6Hs3J"])("%s is one value wherever it stands in a sentence", (key) => {
  expect(values(["", ".", ", and", "?", "!", ").", ":"].map((end) => `Set API_TOKEN=${key}${end}`))).toEqual([key]);
});

test("neither placeholders nor repeats use up a text's limit", () => {
  const noise = "DB_PASSWORD=changeme1\nDB_PASSWORD=plum42orchard\n".repeat(1001);
  expect(find(noise + GITHUB).map(({ value }) => value)).toEqual(["plum42orchard", GITHUB]);
});

test("a private key is one value whatever ends or starts its lines, and if its end is cut off", () => {
  const body = [1, 2, 3, 4].map((line) => new Bun.CryptoHasher("sha384").update(`${line}`).digest("base64"));
  const lines = ["-----BEGIN PRIVATE KEY-----", ...body, "-----END PRIVATE KEY-----"];
  const found = values([
    lines.join("\n"),
    lines.join("\r\n"),
    lines.join(" "),
    JSON.stringify({ private_key: lines.join("\n") }),
    lines.map((line, index) => `${index + 1}\t${line}`).join("\n"),
    lines.map((line, index) => `    ${index + 1}→${line}`).join("\n"),
    lines.map((line, index) => `0000${index + 1}| ${line}`).join("\n"),
    lines.map((line) => `+${line}`).join("\n"),
    lines.map((line, index) => `deploy/key.pem:${index + 1}:${line}`).join("\n"),
    lines.slice(0, 4).join("\n"),
  ]);
  expect(found).toEqual([expect.stringMatching(/^\S{128}$/)]);
});

test.each([
  `[a]\naws_access_key_id = ${AWS_ID}\naws_secret_access_key = ${AWS_SECRET}\n[b]\naws_secret_access_key = ${OTHER_AWS_SECRET}\naws_access_key_id = ${OTHER_AWS_ID}`,
  `${AWS_ID},${AWS_SECRET}\n${OTHER_AWS_ID},${OTHER_AWS_SECRET}`,
  `Use ${AWS_ID} with ${AWS_SECRET}, or else ${OTHER_AWS_ID} with ${OTHER_AWS_SECRET}.`,
])("each AWS ID goes with its own secret key in %j", (text) => {
  expect(groupValues(text, find(text)).map((group) => group.map(({ value }) => value).sort())).toEqual([
    [AWS_ID, AWS_SECRET].sort(),
    [OTHER_AWS_ID, OTHER_AWS_SECRET].sort(),
  ]);
});

test.each([
  ["openrouter", "claude-opus-4", "openrouter", "recorded"],
  [null, "claude-opus-4", "anthropic", "model_name"],
  [null, "us.anthropic.claude-opus-4-v1:0", "amazon-bedrock", "model_name"],
  [null, "gpt-oss-120b", "unknown", "unknown"],
  [null, null, "unknown", "unknown"],
])("the provider %p with the model %p is %s", (provider, model, name, basis) => {
  expect(Object.values(findProvider({ provider, model }))).toEqual([name, basis]);
});
