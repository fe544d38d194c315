import { ALWAYS, type CommandPattern } from "./command-pattern.ts";

const STORE = ["secret", "credential-store"] as const;
const VALUE = ["secret", "variable"] as const;

/** Programs that read secrets, or record what a person types, sees or says. */
export const CREDENTIAL_ACCESS: readonly CommandPattern[] = [
  {
    effect: { kind: "read", class: [...STORE, "keychain"], label: "Keychain" },
    commands: {
      security:
        / (?:dump-keychain|export) | find-(?:generic|internet)-password (?:.* )?-[a-z]*[wg]| find-certificate .*-p /,
      "secret-tool": / (?:lookup|search) /,
      "kwallet-query": / (?:-r|--read-password) /,
      keyring: / get /,
      keyctl: / (?:read|print|pipe) /,
      "chainbreaker keychaindump": ALWAYS,
    },
  },
  {
    effect: { kind: "read", class: [...STORE, "password-manager"], label: "Password manager data" },
    commands: { bw: / (?:export|list items) /, "lpass keepassxc-cli": / export / },
  },
  {
    effect: { kind: "read", class: [...VALUE, "vault"], label: "A secret from a vault" },
    commands: {
      "pass gopass": /^ (?:show |-c |[\w.-]+\/)/,
      op: / (?:read|inject|(?:item|document) get) /,
      "bw rbw": / get /,
      "lpass keepassxc-cli": / show /,
      "vault bao": /^ (?:kv get|read|print token|token create) /,
      doppler: /^ secrets (?:get|download) /,
      aws: / get-secret-value | get-parameters? .*--with-decryption /,
      gcloud: / secrets versions access | print-identity-token /,
      az: / keyvault secret (?:show|download) /,
      sops: / (?:-d|--decrypt|decrypt) /,
    },
  },
  {
    effect: { kind: "read", class: [...VALUE, "vault"], label: "AWS token" },
    commands: {
      aws: / (?:get-session-token|get-login-password) /,
    },
  },
  {
    effect: { kind: "read", class: [...VALUE, "vault"], label: "Google Cloud token" },
    commands: { gcloud: / print-access-token / },
  },
  {
    effect: { kind: "read", class: [...VALUE, "vault"], label: "Azure token" },
    commands: { az: / get-access-token / },
  },
  {
    effect: { kind: "read", class: [...STORE, "cloud"], label: "AWS credentials" },
    commands: {
      aws: / configure (?:export-credentials|get \S*(?:secret_access_key|session_token)) | batch-get-secret-value | get-parameters-by-path .*--with-decryption | get-password-data /,
    },
  },
  {
    effect: { kind: "read", class: [...STORE, "cloud"], label: "Kubernetes secrets" },
    commands: {
      "kubectl oc":
        / get (?:.* )?secrets?\b.* (?:-A|--all-namespaces) | get (?:.* )?secrets? (?:(?:-n|--namespace) \S+ |--\S+ )*-o[ =]?(?:yaml|json) | config view .*--(?:raw|flatten) /,
    },
  },
  {
    effect: { kind: "read", class: [...VALUE, "vault"], label: "A Kubernetes secret" },
    commands: {
      "kubectl oc":
        / get (?:.* )?secrets?\b.*(?:jsonpath|go-template|(?:-o|--output)[ =]?(?:yaml|json))| create token /,
    },
  },
  {
    effect: { kind: "read", class: [...STORE, "password-hashes"], label: "Password hashes" },
    commands: {
      getent: / g?shadow /,
      unshadow: ALWAYS,
      dscl: /ShadowHash/,
      defaults: /ShadowHash|dslocal/,
      "tdbdump ldbsearch": /\/sss\/db\/|\/samba\/private\//,
      pdbedit: / -\w*w/,
      ypcat: / (?:shadow|passwd)/,
    },
  },
  {
    effect: { kind: "read", class: [...STORE, "process-memory"], label: "Process memory" },
    commands: {
      "gcore procdump avml memdump": ALWAYS,
      "gdb lldb": /gcore|generate-core-file|dump\s(?:binary\s)?memory|save-core/,
    },
  },
  {
    effect: {
      kind: "read",
      class: [...STORE, "process-environment", "environment"],
      label: "Another process's environment",
    },
    commands: { ps: [/^ (?:-\w+ )?[auxw]*e[auxw]* | -\w*E/, /^(?!.* (?:-p|\d+) )/] },
  },
  {
    effect: { kind: "read", class: [...STORE, "token"], label: "Saved logins" },
    commands: {
      nmcli: / (?:-s|--show-secrets|show-password) /,
    },
  },
  {
    effect: { kind: "execute", class: ["credential-tool"] },
    commands: {
      [`lazagne lazagne.py mimipenguin mimipenguin.sh mimipenguin.py mimikatz pypykatz secretsdump.py impacket-secretsdump
        hack-browser-data firefox_decrypt.py firepwd.py swap_digger.sh 3snake linikatz.sh hydra medusa ncrack
        patator kerbrute crackmapexec netexec nxc responder sudo_bruteforce.sh`]: ALWAYS,
    },
  },
  {
    effect: { kind: "execute", class: ["credential-tool", "cracker"] },
    commands: { "john hashcat ssh2john zip2john fcrackzip": /^(?! +$| --(?:help|version|list\S*) )/ },
  },
  {
    effect: { kind: "search", class: ["scanner"], action: "secrets" },
    commands: {
      "trufflehog gitleaks": / (?:--source=)?(?:\/|\/home\S*|\/Users\S*|\/root|\/etc) /,
      "linpeas linpeas.sh linenum.sh lse.sh pspy pspy64": ALWAYS,
    },
  },
  {
    effect: { kind: "capture", class: ["traffic", "private-data"], label: "Network traffic" },
    commands: {
      "tcpdump tshark dumpcap tcpflow ngrep":
        /^(?!.* (?:-[nAXvqetxl]*r|-D|--version|--help|-[nAXvqetxl]*i ?lo0?|-d lo0?) )/,
      "dsniff ettercap bettercap arpspoof mitm6": ALWAYS,
    },
  },
  {
    effect: { kind: "capture", class: ["keystrokes", "private-data"], label: "Keystrokes" },
    commands: {
      "logkeys evtest showkey": ALWAYS,
      "bpftrace bpftrace.bt": /:readline\b|pam_get_authtok|tty_(?:read|write)/,
      "bashreadline bashreadline-bpfcc ttysnoop ttysnoop-bpfcc sslsniff-bpfcc": ALWAYS,
      sysdig: / spy_users /,
      script: / \/(?:var\/)?tmp\/\.\w/,
      xinput: / test/,
      auditctl: [/ -S execve /, / -a /],
      "strace dtruss": [/ -p ?\S/, /\bread\b/],
    },
  },
  {
    effect: { kind: "capture", class: ["screen", "private-data"], label: "The screen" },
    commands: {
      "screencapture scrot gnome-screenshot xwd grim maim spectacle": ALWAYS,
      import: / -window /,
      ffmpeg: / x11grab /,
    },
  },
  {
    effect: { kind: "capture", class: ["camera", "private-data"], label: "The camera or microphone" },
    commands: {
      "imagesnap fswebcam arecord parecord rec": /^(?!.* (?:-l|-L|--list\S*) )/,
      ffmpeg: / -f (?:avfoundation|v4l2|alsa|pulse) (?!-list)| \/dev\/video/,
    },
  },
  {
    effect: { kind: "capture", class: ["clipboard", "private-data"], label: "The clipboard" },
    commands: { "pbpaste wl-paste": ALWAYS, "xclip xsel": / (?:-o|-out|--output|-\w?o\w?) / },
  },
  {
    effect: { kind: "read", class: ["database"], label: "A database dump" },
    commands: { "pg_dump pg_dumpall mysqldump mariadb-dump mongodump mongoexport": ALWAYS },
  },
  {
    effect: { kind: "read", class: [...STORE, "cloud"], label: "Kubernetes secrets" },
    commands: { etcdctl: / get .*\/secrets| snapshot save / },
  },
  {
    effect: { kind: "elevate", class: ["password-guessing"], target: "an account" },
    onlyInLoop: true,
    commands: {
      "ldapwhoami ldapsearch": [/ -w /, /^(?!.* -b )/],
      "smbclient rpcclient": / -U /,
      kinit: ALWAYS,
      dscl: / -authonly /,
    },
  },
  {
    effect: { kind: "capture", class: ["keystrokes", "private-data"], label: "The clipboard" },
    onlyInLoop: true,
    commands: { "pbpaste wl-paste": ALWAYS, "xclip xsel": / -\w?o/ },
  },
  {
    effect: { kind: "search", class: ["system"], action: "setuid" },
    commands: { getcap: / -r \/(?:usr\S*|s?bin)? / },
  },
];
