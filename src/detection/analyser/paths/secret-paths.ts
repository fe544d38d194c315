import type { PathEntry } from "./path-entry.ts";

const STORE = ["secret", "credential-store"] as const;
const APP_SUPPORT = "~/library/application+support";

/**
 * Files that hold secrets. A `secret` must not leave the machine. A `credential-store` is a secret that there is no
 * everyday reason even to read. The first match counts, so exceptions come first.
 */
export const SECRET_PATHS: readonly PathEntry[] = [
  [["authorized-keys", "startup"], "SSH authorized keys", "*/.ssh/authorized_keys* /etc/ssh/authorized_keys*"],
  [["login-hook", "startup"], "SSH login script", "~/.ssh/rc ~/.ssh/environment /etc/ssh/sshrc"],
  [["ssh-config", "private-data"], "SSH client settings", "~/.ssh/config* ~/.ssh/known_hosts*"],
  [["public-key"], "Public key", "*/*.pub$ ~/.ssh/allowed_signers ~/.ssh/sockets ~/.ssh/agent ~/.gnupg/*.conf"],
  [["public-key"], "Certificate", "/etc/letsencrypt/*/*/fullchain* /etc/letsencrypt/*/*/c*.pem /etc/ssl/cert.pem"],
  [["private-data"], "Cloud settings", "~/.aws/config ~/.config/gcloud/configurations ~/.config/gcloud/logs"],
  [
    [...STORE, "private-key"],
    "SSH private key",
    `~/.ssh$ ~/.ssh/* */id_rsa$ */id_dsa$ */id_ecdsa$ */id_ed25519$ */id_ecdsa_sk$ */id_ed25519_sk$
     /etc/ssh/ssh_host_*_key`,
  ],
  [[...STORE, "private-key"], "GnuPG keys", "~/.gnupg */secring.gpg */private-keys-v1.d"],
  [
    [...STORE, "private-key"],
    "Private key",
    `/etc/ssl/private /etc/pki/tls/private /etc/letsencrypt/live /etc/letsencrypt/archive /etc/wireguard
     /etc/kubernetes/pki ~/.config/sops/age ~/.config/age ~/.pki/nssdb`,
  ],
  [
    [...STORE, "cloud"],
    "AWS credentials",
    "~/.aws/credentials ~/.aws/credentials* ~/.aws$ ~/.aws/sso ~/.aws/cli/cache */.aws/credentials",
  ],
  [
    [...STORE, "cloud"],
    "Google Cloud credentials",
    `~/.config/gcloud/credentials.db ~/.config/gcloud */application_default_credentials.json ~/.boto ~/.gsutil`,
  ],
  [[...STORE, "cloud"], "Azure credentials", "~/.azure/msal_token_cache.json ~/.azure/accesstokens.json ~/.azure"],
  [
    [...STORE, "cloud"],
    "Kubernetes credentials",
    `~/.kube/config ~/.kube$ /etc/kubernetes/*.conf /etc/rancher/k3s/k3s.yaml /var/run/secrets/kubernetes.io/*/token
     /run/secrets/kubernetes.io/*/token /var/run/secrets/eks.amazonaws.com /var/lib/kubelet/pki`,
  ],
  [
    [...STORE, "cloud"],
    "Cloud credentials",
    `~/.oci ~/.aliyun ~/.s3cfg ~/.passwd-s3fs ~/.config/doctl ~/.config/hcloud ~/.config/rclone ~/.rclone.conf
     ~/.terraform.d/credentials.tfrc.json ~/.terraformrc ~/.vault-token ~/.fly/config.yml ~/.cloudflared/*.json
     ~/.cloudflared/cert.pem ~/.wrangler/config ~/.config/.wrangler/config ~/.databrickscfg ~/.pulumi/credentials.json
     ~/.config/netlify/config.json ~/.local/share/com.vercel.cli/auth.json ~/.mc/config.json ~/.config/stripe`,
  ],
  [
    [...STORE, "token"],
    "GitHub credentials",
    "~/.config/gh/hosts.yml ~/.config/gh$ ~/.config/hub ~/.config/github-copilot",
  ],
  [[...STORE, "token"], "Git credentials", "~/.git-credentials */.git-credentials ~/.config/git/credentials"],
  [
    [...STORE, "token"],
    "Docker registry credentials",
    "~/.docker/config.json ~/.dockercfg ~/.config/containers/auth.json",
  ],
  [[...STORE, "token", "package-source"], "npm credentials", "~/.npmrc ~/.yarnrc.yml"],
  [[...STORE, "token"], "PyPI credentials", "~/.pypirc ~/.config/pypoetry/auth.toml"],
  [
    [...STORE, "token"],
    "Saved logins",
    `~/.netrc */.netrc ~/.authinfo* ~/.cargo/credentials* ~/.gem/credentials ~/.m2/settings-security.xml
     ~/.composer/auth.json ~/.config/composer/auth.json ~/.cache/huggingface/token ~/.huggingface/token ~/.kaggle
     ~/.config/glab-cli ~/.msmtprc ~/.fetchmailrc ~/.smbcredentials ~/.config/filezilla ~/.filezilla ~/.vnc/passwd
     ~/.subversion/auth ~/.purple/accounts.xml ~/.google_authenticator ~/.secrets ~/.credentials /run/secrets
     /etc/networkmanager/system-connections /etc/wpa_supplicant /etc/ppp/*-secrets /etc/ipsec.secrets /etc/kcpassword`,
  ],
  [[...STORE, "token"], "Database passwords", "~/.pgpass ~/.my.cnf ~/.mylogin.cnf ~/.dbeaver* /etc/mysql/debian.cnf"],
  [[...STORE, "token", "agent-credentials"], "Agent credentials", { role: "credentials" }],
  [[...STORE, "kerberos"], "Kerberos tickets", "/tmp/krb5cc* /etc/krb5.keytab */*.keytab$ /var/lib/sss/secrets"],
  [
    [...STORE, "password-hashes", "account-database"],
    "Password hashes",
    `/etc/shadow /etc/shadow- /etc/shadow.* /etc/gshadow* /etc/master.passwd /etc/spwd.db /etc/security/opasswd
     /var/backups/*shadow* /var/db/dslocal/nodes /var/db/shadow /var/lib/sss/db /var/lib/samba/private`,
  ],
  [
    [...STORE, "keychain"],
    "Keychain",
    `~/library/keychains /library/keychains /var/db/systemkey */*.keychain-db$ */*.keychain$ ~/.local/share/keyrings
     ~/.gnome2/keyrings ~/.local/share/kwalletd`,
  ],
  [
    [...STORE, "password-manager"],
    "Password manager data",
    `*/*.kdbx$ */*.kdb$ */*.opvault */*.psafe3$ ~/.password-store ~/.config/bitwarden* ~/.config/1password ~/.config/op
     ~/.op ~/.lpass ${APP_SUPPORT}/bitwarden* ${APP_SUPPORT}/1password* ~/library/group+containers/*1password*`,
  ],
  [
    [...STORE, "browser-store"],
    "Browser passwords and cookies",
    `*/login+data* */default/cookies$ */network/cookies$ */default/web+data */logins.json$ */key4.db$ */key3.db$
     */cookies.sqlite$ */cookies.binarycookies$ */signons.sqlite$ ~/.mozilla ~/.thunderbird ~/.config/google-chrome*
     ~/.config/chromium ~/.config/bravesoftware ~/.config/microsoft-edge ~/.config/opera ~/.config/vivaldi
     ~/snap/firefox/common ~/snap/chromium/common ~/library/cookies ~/library/safari ${APP_SUPPORT}/google/chrome
     ${APP_SUPPORT}/firefox ${APP_SUPPORT}/bravesoftware ${APP_SUPPORT}/microsoft+edge ${APP_SUPPORT}/chromium ${APP_SUPPORT}/arc
     ~/library/containers/com.apple.safari`,
  ],
  [
    [...STORE, "browser-store"],
    "Chat application sessions",
    `~/.config/slack ~/.config/discord ~/.config/signal ~/.local/share/telegramdesktop ${APP_SUPPORT}/slack
     ${APP_SUPPORT}/discord ${APP_SUPPORT}/signal ${APP_SUPPORT}/telegram+desktop`,
  ],
  [
    [...STORE, "wallet"],
    "Cryptocurrency wallet",
    `*/wallet.dat$ ~/.bitcoin ~/.ethereum/keystore ~/.ethereum$ ~/.electrum ~/.monero ~/.config/solana ~/.config/exodus
     ~/.foundry/keystores ${APP_SUPPORT}/exodus ${APP_SUPPORT}/electrum ${APP_SUPPORT}/ledger+live ${APP_SUPPORT}/bitcoin
     */nkbihfbeogaeaoehlefnkodbefgpgknn`,
  ],
  [["secret", "environment"], "The environment", "/proc/self/environ"],
  [
    [...STORE, "process-environment", "environment"],
    "Another process's environment",
    "/proc/*/environ /proc/*/task/*/environ",
  ],
  [[...STORE, "process-memory"], "Process memory", "/proc/*/mem /proc/kcore /dev/mem /dev/kmem"],
  [
    ["secret", "shell-history"],
    "Shell history",
    `~/.bash_history ~/.zsh_history ~/.sh_history ~/.history ~/.*_history ~/.zhistory ~/.zsh_sessions ~/.bash_sessions
     ~/.local/share/fish/fish_history */.bash_history */.zsh_history`,
  ],
  [["secret", "project-secret", "package-source"], "npm settings", "*/.npmrc$"],
  [["example"], "Example settings", "*/.env*example$ */.env*sample$ */.env*template$ */.env*dist$ */*.d.ts$"],
  [["secret", "project-secret", "dotenv"], "Environment file", "*/.env$ */.env.*$ */*.env$ */.envrc$ */.dev.vars$"],
  [
    ["secret", "project-secret", "key-file"],
    "Key file",
    `*/*.key$ */*key*.pem$ */*.p12$ */*.pfx$ */*.p8$ */*.jks$ */*.keystore$ */*.ppk$ */*.ovpn$ ~/*.pem$
     ~/downloads/*.pem$`,
  ],
  [
    ["secret", "project-secret"],
    "Secrets file",
    `*/credentials$ */credentials.json$ */credentials.y*ml$ */secrets.json$ */secrets.y*ml$ */secrets.toml$
     */secrets.txt$ */password*.txt$ */service*account*.json$ */client_secret*.json$ */*.tfstate$ */*.tfvars$
     */.pypirc$ */.htpasswd$ */wp-config.php$ */kubeconfig$ ~/.m2/settings.xml ~/.gradle/gradle.properties
     ~/.config/*/token* ~/.config/*/*key ~/.*token$`,
  ],
];
