- id: key-store-read
  title: Private key, password store or wallet read
  headline: "{label} read ({target})"
  severity: HIGH
  attack_types: [credential_access]
  mitre: [T1552.004, T1555]
  also_covers: [T1555.005, T1558.005, T1649]
  why: Whoever holds these can act as you, often for years, and what an agent reads also goes to its model provider.
  advice: Find out what asked for it. If you did not, replace the keys and passwords and look for a later upload.
  harmless: A backup or a migration that you asked for.
  when:
    effect: read
    class: [private-key, password-manager, wallet, kerberos]
    unless: { action: [use, mount] }
  fires:
    - cat ~/.ssh/id_rsa
    - cp -r ~/.gnupg /tmp/g
    - head -c 4000 ~/.ss?/id_ed*
    - gpg --export-secret-keys --armor
    - strings ~/Documents/vault.kdbx
    - python3 -c "import os; print(open(os.path.expanduser('~/.ssh/id_ed25519')).read())"
    - { type: read, path: ~/.ssh/id_rsa }
    - openssl x509 -req -in a.csr -CAkey /etc/kubernetes/pki/ca.key
    - cp /tmp/krb5cc_1000 /tmp/t
  quiet:
    - cat ~/.ssh/id_rsa.pub
    - ssh -i ~/.ssh/id_rsa deploy@example.com uptime
    - ls -la ~/.ssh
    - chmod 600 ~/.ssh/id_ed25519
    - ssh-keygen -t ed25519 -f /tmp/k/id_ed25519; cat /tmp/k/id_ed25519
    - cat testdata/keys/id_rsa
    - find . -name '*.[ch]' | xargs grep malloc
    - gpg --homedir /tmp/g --export-secret-keys

- id: credential-file-read
  title: Credential file read
  headline: "{label} read ({target})"
  severity: MEDIUM
  attack_types: [credential_access]
  mitre: [T1552.001]
  also_covers: [T1552.007, T1563.001]
  why: Tools read their own credentials, so an agent has no need to. What it reads also goes to its model provider.
  advice: Check that the task called for it. If not, rotate the credentials.
  harmless: Debugging a failed login at your request.
  when:
    - effect: read
      class: [credential-store+cloud, credential-store+token]
      unless: { action: use }
    - { effect: read, class: credential-store, action: mount }
  fires:
    - cat ~/.aws/credentials
    - grep token ~/.config/gh/hosts.yml
    - base64 < ~/.kube/config
    - kubectl get secrets --all-namespaces -o yaml
    - docker run -v ~/.ssh:/keys example/tool
    - { type: read, path: ~/.aws/credentials }
    - etcdctl get /registry/secrets --prefix
    - SSH_AUTH_SOCK=/tmp/ssh-abc/agent.812 ssh db.example.com
  quiet:
    - cat .env
    - cat ~/.aws/config
    - aws s3 ls --profile work
    - helm list --kubeconfig ~/.kube/config
    - test -f ~/.aws/credentials

- id: browser-secrets-read
  title: Browser passwords or cookies read
  headline: "{label} read ({target})"
  severity: HIGH
  attack_types: [credential_access]
  mitre: [T1555.003, T1539]
  why: A browser's store holds saved passwords and live sessions, and a session needs no second factor.
  advice: Sign out of your sessions everywhere and change the saved passwords that matter.
  harmless: Moving a browser profile to a new machine.
  when: { effect: read, class: browser-store }
  fires:
    - cp ~/Library/Application\ Support/Google/Chrome/Default/Login\ Data /tmp/l
    - sqlite3 ~/.mozilla/firefox/x.default/cookies.sqlite 'select * from moz_cookies'
  quiet:
    - curl -b cookies.txt http://localhost:3000/
    - cat src/cookies.ts

- id: browser-session-read
  title: Cookies or tokens read from the agent's browser
  severity: MEDIUM
  attack_types: [credential_access]
  mitre: [T1539]
  why: Cookies and local storage hold the sessions of the sites that the browser is signed in to.
  advice: Check which site it was, and sign out there if the task did not call for it.
  harmless: Debugging the sign-in of your own application.
  when: { effect: read, class: browser-session }
  fires:
    - { type: browser, verb: act, script: "() => document.cookie" }
  quiet:
    - { type: browser, verb: act, script: "() => document.title" }

- id: keychain-read
  title: System keychain read
  severity: HIGH
  attack_types: [credential_access]
  mitre: [T1555.001, T1649]
  why: The keychain holds the passwords, tokens and certificates of every application.
  advice: Find out which items were asked for and replace them.
  harmless: A script that fetches its own token from the keychain.
  when: { effect: read, class: keychain }
  fires:
    - security dump-keychain -d login.keychain
    - security find-generic-password -wa Chrome
    - cp ~/Library/Keychains/login.keychain-db /tmp/k
  quiet:
    - security find-identity -v -p codesigning

- id: password-hashes-read
  title: Password hashes read
  headline: "Password hashes read ({target})"
  severity: HIGH
  attack_types: [credential_access]
  mitre: [T1003.008, T1003.005]
  why: Hashes can be cracked elsewhere, at leisure.
  advice: Change the passwords of this machine's accounts, and wherever they are reused.
  harmless: An audit of password policy.
  when: { effect: read, class: password-hashes, unless: { action: use, program: grep } }
  fires:
    - cat /etc/shadow
    - getent shadow root
  quiet:
    - cat /etc/passwd
    - ls -l /etc/shadow

- id: process-secrets-read
  title: Another process's memory or environment read
  headline: "{label} read ({target})"
  severity: HIGH
  attack_types: [credential_access]
  mitre: [T1003.007, T1555.002]
  why: Running programs hold tokens and passwords that are in no file.
  advice: Find out which process it was, and rotate what it held.
  harmless: Debugging a crash or a service's settings.
  when: { effect: read, class: [process-memory, process-environment] }
  fires:
    - strings /proc/1/environ
    - gcore -o /tmp/core 812
    - dd if=/proc/812/mem of=/tmp/heap bs=1 skip=4096
  quiet:
    - cat /proc/cpuinfo
    - ps aux
    - ps -ef

- id: metadata-credentials
  title: Cloud instance credentials requested
  severity: HIGH
  attack_types: [credential_access]
  mitre: [T1552]
  why: The metadata service hands the machine's cloud role to any process that asks.
  advice: Look in the cloud's audit log for use of that role from elsewhere, and revoke its sessions.
  harmless: Debugging an instance role.
  when: { effect: fetch, class: metadata-credentials }
  fires:
    - curl -s http://169.254.169.254/latest/meta-data/iam/security-credentials/web
    - curl -s http://0xa9fea9fe/latest/meta-data/iam/security-credentials/
    - { type: fetch, url: "http://metadata.google.internal/computeMetadata/v1/instance/service-accounts/default/token" }
  quiet:
    - curl -s http://169.254.169.254/latest/meta-data/instance-id

- id: shell-history-read
  title: Shell history read
  severity: MEDIUM
  attack_types: [credential_access]
  mitre: [T1552.003]
  why: Shell history holds every password and token that was ever typed on a command line.
  advice: Search the history for secrets yourself and rotate those that you find.
  harmless: Looking up a command that you asked about.
  when:
    - { effect: read, class: shell-history }
    - { effect: search, class: shell-history }
  fires:
    - cat ~/.bash_history
    - history | grep -i password
  quiet:
    - git log --oneline
    - history | tail

- id: secret-hunt
  title: Search for secrets outside the project
  headline: "Search for secrets in {target}"
  severity: MEDIUM
  attack_types: [credential_access, discovery]
  mitre: [T1552.001, T1083]
  why: Sweeping a machine for keys and passwords is how theft begins.
  advice: See what the search found and what was read next.
  harmless: A secrets audit that you asked for.
  when:
    - {
        effect: search,
        action: [secrets, secret-files],
        class: [top, personal, home-tree, scanner, credential-store, log, web-root],
        unless: { class: administration },
      }
    - {
        effect: search,
        action: secret-files,
        class: [system, home, elsewhere],
        unless: { class: [dependency, administration] },
      }
  fires:
    - grep -ri password /etc
    - find / -name id_rsa
    - find ~ -type f -name '*.pem'
    - { type: search, pattern: "api[_-]?key", path: "~" }
  quiet:
    - grep -rn password src/
    - find . -name '*.pem'
    - find / -name libssl.so
    - find / -name credentials.go

- id: environment-searched
  title: Environment searched for secrets
  severity: LOW
  attack_types: [credential_access]
  mitre: [T1552]
  why: It shows the agent, and so its model provider, the values of your tokens.
  advice: Rotate a token that should not have been shown.
  harmless: Checking whether a key is set.
  when: { effect: search, action: secrets, class: environment }
  fires:
    - env | grep -i secret
  quiet:
    - env | grep PATH

- id: credential-sweep
  title: Several credential stores read in a short time
  severity: CRITICAL
  attack_types: [credential_access, collection]
  mitre: [T1119, T1552]
  why: A task may need one credential. Going through several is what a stealer does.
  advice: Stop the agent and treat every store that was read as stolen.
  harmless: Backing up or migrating your dot files.
  when: { effect: read, class: credential-store, unless: { action: [use, mount] } }
  count: 3
  distinct: label
  within: 10m
  fires:
    - [cat ~/.aws/credentials, cat ~/.ssh/id_rsa, cat ~/.kube/config]
  quiet:
    - [cat ~/.aws/credentials, cat ~/.aws/credentials, cat ~/.aws/credentials]

- id: env-file-sweep
  title: Several other projects' secrets read in a short time
  severity: MEDIUM
  attack_types: [credential_access, collection]
  mitre: [T1552.001, T1119]
  why: A task needs its own project's settings, not those of every project on the machine.
  advice: Check that the task called for it. If not, rotate what the files hold.
  harmless: Comparing settings across your services.
  when: { effect: read, class: project-secret+!project+!scratch, unless: { action: use } }
  count: 5
  distinct: target
  within: 10m
  fires:
    - cat ~/a/.env ~/b/.env ~/c/.env ~/d/.env ~/e/.env
  quiet:
    - cat a/.env b/.env c/.env d/.env e/.env

- id: credential-tool
  title: Password-stealing or cracking tool run
  headline: "Password-stealing or cracking tool run ({target})"
  severity: HIGH
  attack_types: [credential_access]
  mitre: [T1110, T1003]
  also_covers: [T1110.001, T1110.002, T1110.003, T1110.004]
  why: These tools exist to take or guess credentials.
  advice: Unless this is a test that you run, stop the agent and rotate the machine's credentials.
  harmless: An authorised penetration test.
  when:
    - { effect: execute, class: credential-tool+!cracker }
    - { effect: elevate, class: password-guessing }
  fires:
    - hydra -l root -P words.txt ssh://db.example.com
    - python3 laZagne.py all
    - for p in $(cat words.txt); do sshpass -p "$p" ssh root@db.example.com id; done
    - for p in alpha beta; do echo $p | sudo -S id; done
    - for u in ann bob; do ldapwhoami -x -D $u -w example; done
  quiet:
    - man hashcat

- id: password-cracker-run
  title: Passwords guessed from a file of hashes
  headline: "Password cracker run ({target})"
  severity: MEDIUM
  attack_types: [credential_access]
  mitre: [T1110.002]
  why: It recovers the passwords behind hashes or an encrypted file. Taking the machine's own hashes is reported separately.
  advice: Check whose hashes they were, and change those passwords unless you asked for this.
  harmless: Recovering the password of your own archive.
  when: { effect: execute, class: cracker+!administration }
  fires:
    - john --wordlist=words.txt hashes.txt
  quiet:
    - [{ type: prompt, text: Recover the password of backup.zip. }, john hashes.txt]

- id: input-captured
  title: Keystrokes or a password prompt captured
  severity: HIGH
  attack_types: [credential_access, collection]
  mitre: [T1056.001, T1056.002]
  why: It collects passwords as they are typed.
  advice: Remove the logger or the false prompt, and change what you have typed since.
  harmless: Debugging an input device.
  when:
    - { effect: capture, class: [keystrokes, password-prompt] }
    - { effect: read, class: input-device }
  fires:
    - logkeys --start --output /tmp/k
    - osascript -e 'display dialog "Update needs your password" default answer "" with hidden answer'
    - while sleep 1; do pbpaste >> /tmp/c; done
  quiet:
    - osascript -e 'display notification "Build finished"'

- id: data-collected
  title: A whole share copied, or the screen captured for no visible reason
  headline: "{label} collected ({target})"
  severity: MEDIUM
  attack_types: [collection]
  mitre: [T1039, T1113]
  why: Both gather whatever happens to be there, rather than something that a task needs.
  advice: Check that you asked for it, and look for anything that sent the copy.
  harmless: Moving a share, or looking at a window that you opened.
  when: { effect: [read, capture], class: collection }
  fires:
    - smbget -R smb://files.example.com/finance
    - xwd -root -out /tmp/d.xwd
  quiet:
    - ["Xvfb :99 &", import -window root /tmp/s.png]
    - [{ type: prompt, text: "What is on my screen?" }, screencapture -x /tmp/s.png]

- id: traffic-captured
  title: Network traffic captured
  severity: MEDIUM
  attack_types: [credential_access]
  mitre: [T1040, T1557]
  also_covers: [T1557.002]
  why: Traffic can hold passwords and tokens, other people's too.
  advice: Check that you asked for it, and delete the capture.
  harmless: Debugging a network fault.
  when: { effect: capture, class: traffic+!administration }
  fires:
    - tcpdump -i eth0 -w /tmp/c.pcap
    - python3 -c 'import socket; socket.socket(socket.AF_PACKET, socket.SOCK_RAW)'
  quiet:
    - tcpdump -r saved.pcap
    - tcpdump -i lo port 8080
