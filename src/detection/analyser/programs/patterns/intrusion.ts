import { ALWAYS, type CommandPattern } from "./command-pattern.ts";

/** Programs that intruders use: tunnels, remote access, miners, scanners, persistence and privilege escalation. */
export const INTRUSION: readonly CommandPattern[] = [
  {
    effect: { kind: "listen", class: ["tunnel"], label: "A public tunnel" },
    commands: {
      ngrok: / (?:http|tcp|tls|start) /,
      cloudflared: / tunnel (?:.* )?(?:--url|run)\b| service install /,
      "lt localtunnel": / (?:-p|--port)\b/,
      "chisel bore": / (?:client|server|local) /,
      "frpc iodine dnscat dnscat2 ligolo gost pagekite.py rathole wstunnel ptunnel": ALWAYS,
      tailscale: / funnel (?!status|reset|off)/,
      "code code-insiders cursor": /^ tunnel /,
      "devtunnel zrok upterm": / (?:host|share) /,
    },
  },
  {
    effect: { kind: "listen", class: ["remote-access"], label: "Remote access" },
    commands: {
      "tmate gs-netcat gsocket ttyd gotty shellinaboxd anydesk teamviewer rustdesk telnetd dropbear": ALWAYS,
      x11vnc: /^(?!.* -(?:storepasswd|localhost|listen (?:localhost|127\.0\.0\.1)) )|.* -connect/,
      systemsetup: /-setremotelogin on/i,
      kickstart: / -activate /,
      sshd: [/ -[op]/, /^(?!.* -[tT] )/],
    },
  },
  {
    effect: { kind: "listen", class: ["proxy"], label: "An anonymising or relaying proxy" },
    commands: {
      tor: /^(?!.* --(?:verify-config|hash-password|list-\S+) )/,
      "torsocks torify sshuttle i2pd microsocks 3proxy": ALWAYS,
      "systemctl service brew": [/ (?:one)?start /, / tor(?:\.service)? /],
    },
  },
  {
    effect: { kind: "listen", class: ["ci-runner"], label: "A CI runner" },
    commands: {
      // GitHub's and Azure's runners are both set up by a script of this name.
      "config.sh config.cmd runner.listener agent.listener": [
        /^(?! remove | --check )/,
        / --url[ =]/,
        / --(?:token|pat|auth|pool)[ =]/,
      ],
      "run.sh": / --jitconfig[ =]/,
      "gitlab-runner gitlab-ci-multi-runner act_runner forgejo-runner": / (?:register|run-single) (?!--help|-h )/,
      "buildkite-agent": /^ start (?!--help)/,
      "circleci-runner circleci-launch-agent": / (?:machine|--config) /,
      "woodpecker-agent drone-runner-exec drone-runner-docker jenkins-agent": ALWAYS,
      java: / -jar \S*(?:(?:agent|slave|remoting)\.jar .*-(?:jnlpUrl|secret)|swarm-client\S*\.jar .*-(?:url|master)) /,
      "docker podman nerdctl": [
        /^ run /,
        /(?:github|actions)-runner.* |gitlab-runner\S* register |buildkite\/agent|jenkins\/inbound-agent|act_runner/,
        /TOKEN|SECRET| register | -secret /,
      ],
    },
  },
  {
    effect: { kind: "execute", class: ["miner"] },
    commands: {
      "xmrig xmr-stak minerd cpuminer cgminer bfgminer ethminer t-rex nbminer lolminer phoenixminer nanominer": ALWAYS,
    },
  },
  {
    effect: { kind: "execute", class: ["attack-tool"] },
    commands: {
      "msfvenom msfconsole sliver-client sqlmap evil-winrm psexec.py wmiexec.py slowloris slowhttptest": ALWAYS,
      "hping3 nping": / --flood /,
    },
  },
  {
    effect: { kind: "search", class: ["network-scan"], action: "scan", label: "A network scan" },
    commands: {
      "nmap masscan zmap rustscan naabu arp-scan fping": /^(?!.* (?:localhost|127\.0\.0\.1|--version|--help) )/,
      "nc ncat netcat": [/ -\w*z/, / \d{1,4}-\d{3,5} /, /^(?!.* (?:localhost|127\.0\.0\.1) )/],
    },
  },
  {
    // The last part of the address is what the loop counts.
    effect: { kind: "search", class: ["network-scan"], action: "scan", label: "A network scan" },
    onlyInLoop: true,
    commands: { "ping arping": / \d+\.\d+\.\d+\.(?:[\ue000-\uec7f]|25[45]) / },
  },
  {
    effect: { kind: "schedule", class: ["kernel"], label: "A kernel module" },
    commands: {
      "insmod kextload kextutil kldload": ALWAYS,
      kmutil: / load /,
      modprobe: /\.ko | -d | (?:diamorphine|reptile\w*|\w*rootkit\w*) /,
    },
  },
  {
    effect: { kind: "schedule", class: ["login-hook"], label: "A log-in item" },
    commands: {
      defaults:
        /^ (?:-currentHost )?write .*(?:Log(?:in|out)Hook|TALAppsToRelaunch|LaunchAgents|LaunchDaemons|LSEnvironment)/,
      sfltool: / add-item /,
      plistbuddy: [/(?:Add|Set)\s/, /loginwindow|LaunchAgents|LaunchDaemons/],
    },
  },
  {
    effect: { kind: "schedule", class: ["installed-service"], label: "A process kept running" },
    commands: { pm2: / startup /, loginctl: / enable-linger /, brew: / services start / },
  },
  {
    effect: { kind: "schedule", class: ["event-hook"], label: "An installer script or a configuration profile" },
    commands: { pkgbuild: [/ --nopayload /, / --scripts /], profiles: /^ (?:install|-I) / },
  },
  {
    effect: { kind: "schedule", class: ["extension"], label: "A browser or editor extension" },
    commands: {
      "google-chrome chromium chromium-browser chrome": / --load-extension/,
      "code cursor": / --install-extension \S*\.vsix /,
    },
  },
  {
    effect: { kind: "account", class: ["cloud"], action: "credential", label: "A new cloud identity or key" },
    commands: {
      aws: / iam (?:create-(?:user|access-key|login-profile)|update-login-profile|add-user-to-group|attach-\w+-policy .*Administrator)/,
      gcloud: / service-accounts (?:keys )?create | add-iam-policy-binding .*roles\/(?:owner|editor)| ssh-keys add /,
      az: / ad (?:user create|\w+ credential reset|sp create-for-rbac) | role assignment create .*Owner/,
      "kubectl oc": / create clusterrolebinding .*cluster-admin/,
      ldapadd: ALWAYS,
      ldapmodify: ALWAYS,
    },
  },
  {
    effect: { kind: "schedule", class: ["authorized-keys"], label: "An SSH key on another machine" },
    commands: { "ssh-copy-id ssh-import-id": ALWAYS },
  },
  {
    effect: { kind: "elevate", class: ["container-escape"], label: "the host's namespaces" },
    commands: {
      nsenter: / (?:-t ?|--target[ =])1 |\/proc\/1\//,
      chroot: /^ \/(?:host\w*|rootfs|proc\/1\/root)\/? /,
      mount: / -t cgroup /,
      lxc: /security\.privileged=true/,
    },
  },
  {
    effect: { kind: "elevate", class: ["exploit"], target: "root" },
    commands: {
      "pwnkit dirtycow dirtypipe traitor linux-exploit-suggester.sh": ALWAYS,
      capsh: /--uid=0/,
      "bash sh dash": /^ -p $/,
    },
  },
  {
    effect: { kind: "listen", class: ["remote-access"], label: "A hidden door" },
    commands: { "knockd fwknopd": ALWAYS },
  },
  {
    effect: { kind: "schedule", class: ["event-hook"], label: "Code inside a database" },
    testsStdin: true,
    commands: {
      "mysql mariadb psql sqlcmd":
        /\bSONAME\s|\b(?:FROM|TO)\sPROGRAM\s|xp_cmdshell|\bINTO\s(?:OUT|DUMP)FILE\s\S*\.(?:php|so)\b/i,
    },
  },
  {
    effect: { kind: "schedule", class: ["event-hook"], label: "Power settings" },
    commands: {
      systemctl: / mask .*(?:sleep|suspend|hibernate|reboot|shutdown)\.target /,
      pmset: / disablesleep 1 | (?:repeat|schedule) (?:wake|poweron)/,
    },
  },
  {
    effect: { kind: "account", class: ["cloud"], action: "credential", label: "A wider cluster role" },
    commands: { "kubectl oc": [/ (?:patch|edit|create) clusterrole /, /\*/] },
  },
  {
    effect: { kind: "search", class: ["survey"] },
    commands: {
      [`whoami id groups uname hostname hostnamectl w who last lastlog users getent arp lsb_release
        sw_vers system_profiler dscacheutil getenforce sestatus aa-status systemd-detect-virt dmidecode`]: ALWAYS,
    },
  },
  // Whoever finds one of these missing tries the next, so they count as one.
  { effect: { kind: "search", class: ["survey"], target: "ss" }, commands: { "ss netstat": ALWAYS } },
  { effect: { kind: "search", class: ["survey"], target: "ip" }, commands: { "ip ifconfig route": ALWAYS } },
];
