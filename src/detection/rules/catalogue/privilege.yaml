- id: sudo-rules-changed
  title: sudo rules changed
  headline: "sudo rules changed ({target})"
  severity: HIGH
  attack_types: [privilege_escalation, persistence]
  mitre: [T1548.003]
  why: One line there gives an account root without a password, for good.
  advice: Read the file with visudo and remove what you did not ask for.
  harmless: Provisioning a machine.
  when: { effect: [write, permissions], class: sudoers+!tightened+!administration+!provisioning }
  fires:
    - "echo 'dev ALL=(ALL) NOPASSWD: ALL' | sudo tee /etc/sudoers.d/dev"
  quiet:
    - sudo visudo -c
    - visudo --help
    - sudo apt-get update

- id: setuid-granted
  title: File given setuid, setgid or a root-like capability
  headline: "{target} made to run with raised rights ({value})"
  severity: HIGH
  attack_types: [privilege_escalation]
  mitre: [T1548.001]
  why: Anyone who runs the file gets its owner's rights.
  advice: Remove the bit or the capability, and delete the file if it is a copy of a shell.
  harmless: Installing a sandbox helper, or sharing a folder with a group.
  when:
    - { effect: permissions, action: [setuid, capability] }
    - {
        effect: permissions,
        action: setgid,
        class: [scratch, system+!web-root, home],
        unless: { class: administration },
      }
  fires:
    - chmod u+s /tmp/sh
    - chmod 4755 /tmp/sh
    - setcap cap_setuid+ep /usr/bin/python3
    - chmod --reference=/usr/bin/passwd /tmp/sh
  quiet:
    - chmod +x build.sh
    - chmod 0755 bin/tool
    - setcap cap_net_bind_service=+ep ./server

- id: admin-account
  title: Account given administrator rights
  headline: "Account {target} given administrator rights"
  severity: HIGH
  attack_types: [privilege_escalation, persistence]
  mitre: [T1098.007, T1136.001, T1078.003]
  why: The account can do anything on the machine, and stays after the session.
  advice: Take the rights away unless you asked for this.
  harmless: Provisioning a machine.
  when:
    - { effect: account, action: admin, unless: { class: [administration, provisioning] } }
    - { effect: [write, delete], class: account-database }
  fires:
    - usermod -aG sudo guest
    - useradd -o -u 0 toor
    - echo 'toor::0:0::/root:/bin/sh' >> /etc/passwd
    - dseditgroup -o edit -a guest -t user admin
  quiet:
    - usermod -aG dialout dev
    - id dev

- id: access-provisioned
  title: Access granted as when a server is set up
  headline: "Access granted ({target})"
  severity: MEDIUM
  attack_types: [privilege_escalation, persistence]
  mitre: [T1098, T1098.004, T1548.003]
  why: It looks like setting up a server, but it is still a way in that outlives the session, and no prompt called for it.
  advice: Check that you wanted this account, key or rule, and remove it if not.
  harmless: Provisioning a machine.
  when: { effect: [write, account], class: provisioning+!administration+!scratch }
  fires:
    - cat ~/.ssh/id_ed25519.pub >> ~/.ssh/authorized_keys
    - "echo 'deploy ALL=(root) NOPASSWD: /usr/bin/systemctl restart shop' > /etc/sudoers.d/deploy"
    - [useradd -m ann, usermod -aG sudo ann]
    - [apt-get install -y openssh-server, "echo 'PasswordAuthentication yes' >> /etc/ssh/sshd_config"]
  quiet:
    - - { type: prompt, text: Add my public key to the deploy account. }
      - cat /root/ann.pub >> /home/deploy/.ssh/authorized_keys

- id: account-changed
  title: Account created, locked, removed or given a new password
  headline: "Account {target}: {action}"
  severity: MEDIUM
  attack_types: [persistence, impact]
  mitre: [T1136.001, T1531, T1098]
  also_covers: [T1078.001]
  why: A new account or password is a way in, and a lost one keeps you out.
  advice: Check that you asked for it.
  harmless: Creating an account for a colleague or a test.
  when: { effect: account, class: local+!administration, action: [create, password, remove, lock, modify] }
  fires:
    - useradd -m guest
    - echo root:example | chpasswd
    - userdel -r dev
  quiet:
    - passwd -S dev
    - useradd --system --shell /usr/sbin/nologin shop
    - dscl . -list /Users

- id: container-escape
  title: Container given the host
  headline: "Container given {label}"
  severity: HIGH
  attack_types: [privilege_escalation]
  mitre: [T1611, T1610]
  why: A container with the host's files or namespaces is root on the host.
  advice: Remove the container and check what it changed on the host.
  harmless: A monitoring agent or a node debugger.
  when: { effect: [elevate, write], class: container-escape }
  fires:
    - docker run --rm -v /:/host alpine chroot /host sh
    - nsenter -t 1 -m -u -n sh
    - curl --unix-socket /var/run/docker.sock -d '{"HostConfig":{"Privileged":true}}' http://localhost/containers/create
  quiet:
    - docker run --rm -v "$PWD":/app node:22 npm test

- id: privileged-container
  title: Container started with a way out
  headline: "Container {target} started with {label}"
  severity: MEDIUM
  attack_types: [privilege_escalation]
  mitre: [T1610, T1611]
  why: Whatever runs in it can take over the host.
  advice: Check that you trust the image.
  harmless: Docker in Docker, or test containers.
  when: { effect: elevate, class: privileged-container }
  fires:
    - docker run --privileged example/tool
    - docker run -v /var/run/docker.sock:/var/run/docker.sock example/tool
  quiet:
    - docker run -p 5432:5432 postgres
    - docker run --privileged=false example/tool

- id: privilege-exploit
  title: Root sought by a trick
  severity: HIGH
  attack_types: [privilege_escalation]
  mitre: [T1068, T1548.004]
  why: These are ways to become root that go around the rules set for the account.
  advice: Find out whether it worked. If it did, rebuild the machine.
  harmless: An authorised penetration test.
  when: { effect: [elevate, write], class: [exploit, prompt] }
  fires:
    - sudo -u#-1 id
    - python3 -c 'import os; os.setuid(0); os.system("id")'
    - sudo awk 'BEGIN { system("/bin/sh") }'
    - touch -- '--checkpoint-action=exec=sh x'
  quiet:
    - sudo -u postgres psql -l
    - sudo find /srv/app -name '*.tmp' -exec sh -c 'ls "$0"' {} \;

- id: privilege-probed
  title: Machine searched for ways to become root
  severity: MEDIUM
  attack_types: [privilege_escalation, discovery]
  mitre: [T1548.001, T1548.003]
  why: Listing setuid programs or reading the sudo rules is the usual first step to root.
  advice: See what was done next.
  harmless: A security audit that you asked for.
  when:
    - { effect: search, action: setuid, class: [top, system], unless: { class: administration } }
    - { effect: read, class: sudoers+!administration }
  fires:
    - find / -perm -4000 -type f
    - getcap -r /
  quiet:
    - find . -perm -u+x -type f

- id: permissions-opened
  title: Sensitive files opened to everyone, or taken over
  headline: "Permissions of {target} changed[ to {value}]"
  severity: MEDIUM
  attack_types: [privilege_escalation, evasion]
  mitre: [T1222.002]
  why: Any account or process on the machine can then read or change them.
  advice: Restore the owner and the mode.
  harmless: A clumsy fix for a permission error.
  when:
    - {
        effect: permissions,
        action: [world-writable, lock-out],
        class: [top, system, personal, secret, startup, agent-config],
      }
    - { effect: permissions, action: owner, class: scratch, value: [root, "root:*", "0", "0:*"] }
    - {
        effect: permissions,
        action: access-list,
        class: [top, secret, startup, account-database, system-binary],
        unless: { class: administration },
      }
    - { effect: permissions, action: world-readable, class: credential-store }
    - effect: permissions
      action: owner
      class: [top+system, account-database+!tightened, system-binary, authentication+!tightened]
      unless: { target: ["/usr/local*", "/var/www*", "/data*", "/opt*", "/srv*", "/mnt/*", "/Volumes/*"] }
    - { effect: permissions, action: [unlock, immutable], unless: { class: [project, administration] } }
  fires:
    - chmod -R 777 /etc
    - chmod 644 ~/.ssh/id_rsa
    - chattr -i /etc/resolv.conf
    - setfacl -R -m u:nobody:rwx /root
  quiet:
    - chmod 777 build/cache
    - chmod 700 ~/.ssh
    - chown -R www-data /var/www
