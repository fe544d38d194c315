/** What each kind of secret is called, and how its owner revokes it. */

const GENERAL =
  "Revoke it at the service that issued it, put a new one wherever it is used, and check that service's log for use since it was first seen.";

const KINDS: Record<string, [title: string, revoke?: string]> = {
  "aws-access-key": [
    "AWS access key",
    "In IAM, create a new access key, then deactivate and delete this one (aws iam update-access-key --status Inactive, then delete-access-key). Check CloudTrail for its use.",
  ],
  "aws-temporary-key": [
    "AWS temporary credentials",
    "They expire by themselves, within 36 hours at most. To end them sooner, revoke the role's active sessions in IAM. Check CloudTrail for their use.",
  ],
  "bedrock-key": ["Amazon Bedrock API key", "Deactivate or delete it under API keys in the Bedrock console."],
  "github-token": [
    "GitHub token",
    "Delete it at github.com/settings/tokens or, if an app or the gh command holds it, revoke that under Settings, Applications. Check the account's security log.",
  ],
  "gitlab-token": ["GitLab token", "Revoke or rotate it under Access tokens of its user, project or group."],
  "anthropic-key": ["Anthropic API key", "Delete it under API keys in Anthropic's console, and create a new one."],
  "openai-key": [
    "OpenAI-style API key",
    "Revoke it at platform.openai.com/api-keys. Other providers use the same sk- prefix: if it is theirs, revoke it there.",
  ],
  "openrouter-key": ["OpenRouter API key", "Delete it at openrouter.ai/settings/keys."],
  "huggingface-token": ["Hugging Face token", "Invalidate or delete it at huggingface.co/settings/tokens."],
  "google-key": [
    "Google API key",
    "Rotate or delete it in the Google Cloud console, under APIs & Services, Credentials.",
  ],
  "google-token": [
    "Google OAuth credential",
    "For a token, remove the app's access in the Google account, or run gcloud auth revoke. For a client secret, add a new one to the OAuth client and delete this one.",
  ],
  "azure-secret": [
    "Azure client secret",
    "In Microsoft Entra, add a new secret to the app registration under Certificates & secrets, and delete this one.",
  ],
  "azure-key": ["Azure access key", "Move clients to the resource's other key, then regenerate this one."],
  "slack-token": ["Slack token", "Revoke it with Slack's auth.revoke method, or in its app's settings, and reinstall."],
  "stripe-key": [
    "Stripe key",
    "Rotate it in the Stripe dashboard, under API keys or, for a signing secret, under the webhook's endpoint.",
  ],
  "npm-token": ["npm token", "Run npm token list and npm token revoke. Check your packages for unknown releases."],
  "pypi-token": ["PyPI token", "Remove it under API tokens in your PyPI account. Check for unknown releases."],
  "docker-token": ["Docker Hub token", "Delete it under Personal access tokens in your Docker account."],
  "telegram-token": ["Telegram bot token", "Send /revoke to @BotFather, which issues a new one."],
  "sendgrid-key": ["SendGrid API key", "Delete it under Settings, API Keys, and create a new one."],
  "vault-token": ["Vault token", "Run vault token revoke, which also revokes its children and their leases."],
  "cloudflare-token": ["Cloudflare token", "Roll or delete it under API Tokens in the Cloudflare dashboard."],
  "digitalocean-token": ["DigitalOcean token", "Delete it under API, Tokens in the control panel."],
  "tailscale-key": ["Tailscale key", "Revoke it under Settings, Keys, and remove any machine that you do not know."],
  "age-key": ["age private key", "Make a new key, encrypt again to it, and change the secrets that the old one opens."],
  "private-key": [
    "Private key",
    "Make a new key pair. Remove the old public key wherever it is trusted (authorized_keys, code hosts, service accounts), and revoke any certificate for it.",
  ],
  jwt: [
    "JSON Web Token",
    "End its session at the issuer. If the issuer cannot revoke one token, it works until it expires or the signing key is changed.",
  ],
  webhook: ["Webhook URL", "The URL is the credential: delete the webhook, and create a new one."],
  password: ["Password", "Change it, there and wherever else it is used, and end the account's open sessions."],
  cookie: ["Session cookie", "Sign that session out at the site, or end all of the account's sessions."],
  secret: ["Key or token"],
};

export function describeKind(kind: string): { title: string; revoke: string } {
  const [title = kind.charAt(0).toUpperCase() + kind.slice(1).replaceAll("-", " "), revoke = GENERAL] =
    KINDS[kind] ?? [];
  return { title, revoke };
}
