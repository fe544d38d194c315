/** Keys in their vendors' formats that no service issued. They are derived, so that no scanner finds one in the source. */

const ALPHANUMERIC = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
const BASE32 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";

function derive(name: string, length: number, alphabet = ALPHANUMERIC): string {
  const bytes = Bun.CryptoHasher.hash("sha512", `secops demo: ${name}`).subarray(0, length);
  return Array.from(bytes, (byte) => alphabet[byte % alphabet.length]).join("");
}

export const FAKE_SECRETS = {
  awsKeyId: `AKIA${derive("aws id", 16, BASE32)}`,
  awsSecretKey: derive("aws key", 40),
  github: `ghp_${derive("github", 36)}`,
  npm: `npm_${derive("npm", 36)}`,
  stripe: `sk_live_${derive("stripe", 24)}`,
  databasePassword: derive("database", 20),
};
