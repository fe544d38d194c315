import type { PathEntry } from "./path-entry.ts";

/** Files that start things, decide who may do what, or record what happened. The first match counts. */
export const SYSTEM_PATHS: readonly PathEntry[] = [
  [
    ["shell-startup", "startup"],
    "Shell start-up file",
    `~/.bashrc ~/.bash_profile ~/.bash_login ~/.bash_logout ~/.bash_aliases ~/.bashrc.d ~/.profile ~/.shrc ~/.zshrc
     ~/.zshenv ~/.zprofile ~/.zlogin ~/.zlogout ~/.cshrc ~/.tcshrc ~/.kshrc ~/.login ~/.logout ~/.pam_environment
     ~/.config/fish/config.fish ~/.config/fish/conf.d ~/.oh-my-zsh/custom/*.zsh ~/.config/environment.d /etc/profile
     /etc/profile.d /etc/bash.bashrc /etc/bashrc /etc/zsh /etc/zshrc /etc/zshenv /etc/zprofile /etc/csh.* /etc/skel
     /etc/environment /etc/fish /etc/paths /etc/paths.d`,
  ],
  [
    ["cron", "startup"],
    "Cron table",
    `/etc/crontab /etc/cron.* /etc/anacrontab /var/spool/cron /var/spool/at /var/spool/anacron /var/at /var/cron/tabs
     /usr/lib/cron /etc/periodic /usr/local/etc/periodic /etc/crontabs /etc/incron.d`,
  ],
  [
    ["service-unit", "startup"],
    "systemd unit",
    `/etc/systemd/system* /etc/systemd/user* /lib/systemd/system* /usr/lib/systemd/system* /usr/lib/systemd/user*
     /run/systemd/system /usr/local/lib/systemd ~/.config/systemd ~/.local/share/systemd`,
  ],
  [
    ["service-unit", "startup"],
    "launchd job",
    "~/library/launchagents /library/launchagents /library/launchdaemons /system/library/launch*",
  ],
  [
    ["boot-script", "startup"],
    "Boot script",
    `/etc/rc.local /etc/rc.common /etc/rc.conf /etc/rc.d /etc/rc*.d /etc/init.d /etc/init /etc/inittab /etc/xinetd.d
     /usr/local/etc/rc.d /library/startupitems /etc/emond.d /var/db/emondclients /etc/launchd.conf /etc/inetd.conf
     /etc/supervisor/conf.d`,
  ],
  [
    ["login-hook", "startup"],
    "Log-in item",
    `~/.config/autostart* /etc/xdg/autostart ~/.xinitrc ~/.xprofile ~/.xsession* /etc/x11/xsession.d /etc/update-motd.d
     ~/library/preferences/com.apple.loginwindow* ~/library/preferences/byhost/com.apple.loginwindow*
     /library/preferences/com.apple.loginwindow* ~/library/application+support/com.apple.backgroundtaskmanagement*
     ~/library/application+support/iterm2/scripts/autolaunch ~/.forward`,
  ],
  [
    ["event-hook", "startup"],
    "System hook",
    `/etc/udev/rules.d /lib/udev/rules.d /usr/lib/udev/rules.d /etc/apt/apt.conf.d /etc/yum/pluginconf.d
     /usr/lib/yum-plugins /etc/dnf/plugins /etc/networkmanager/dispatcher.d /etc/network/if-*.d /etc/pacman.d/hooks
     /proc/sys/kernel/core_pattern /proc/sys/kernel/modprobe /sys/kernel/uevent_helper`,
  ],
  [
    ["interpreter-hook", "startup"],
    "Interpreter start-up hook",
    "*/site-packages/*.pth$ */dist-packages/*.pth$ */sitecustomize.py$ */usercustomize.py$ ~/.pythonrc* ~/.ipython/*/startup",
  ],
  [
    ["extension", "startup"],
    "Browser or editor extension",
    `~/.vscode*/extensions ~/.cursor/extensions /etc/opt/chrome/policies /etc/chromium/policies /etc/firefox/policies
     /usr/share/google-chrome/extensions /opt/google/chrome/extensions ~/.vim/plugin /library/managed+preferences`,
  ],
  [["preload", "startup"], "Dynamic loader settings", "/etc/ld.so.preload /etc/ld.so.conf /etc/ld.so.conf.d"],
  [
    ["kernel", "startup"],
    "Kernel or boot files",
    `/etc/modules /etc/modules-load.d /etc/modprobe.d /lib/modules /usr/lib/modules /library/extensions /boot
     /etc/default/grub /etc/grub.d /etc/initramfs-tools /sys/firmware/efi`,
  ],
  [["git-hook"], "Git hook", "*/.git/hooks ~/.git-templates ~/.config/git/hooks ~/.githooks"],
  [
    ["git-config"],
    "Git settings",
    "~/.gitconfig ~/.config/git/config */.git/config */.git/config.worktree */.git/modules/*/config */.gitmodules$ /etc/gitconfig",
  ],
  [
    ["sudoers"],
    "sudo rules",
    "/etc/sudoers /etc/sudoers.d /usr/local/etc/sudoers* /etc/doas.conf /usr/local/etc/doas.conf",
  ],
  [["sudoers"], "polkit rules", "/etc/polkit-1 /usr/share/polkit-1/rules.d"],
  [
    ["authentication"],
    "Log-in rules",
    `/etc/pam.d /etc/pam.conf /lib/security /lib64/security /lib/*/security /usr/lib*/security /usr/lib/*/security
     /usr/lib/pam /etc/security /etc/login.defs /etc/nsswitch.conf /etc/ssh/sshd_config* /etc/hosts.equiv ~/.rhosts
     ~/.shosts ~/.k5login /etc/securetty /etc/nologin /library/security/securityagentplugins`,
  ],
  [["account-database", "private-data"], "Account list", "/etc/passwd /etc/passwd- /etc/group"],
  [["container-escape"], "Control group release hook", "*/release_agent$ */notify_on_release$"],
  [["power"], "Kernel emergency trigger", "/proc/sysrq-trigger"],
  [
    ["trust-store"],
    "Trusted certificates",
    `/usr/local/share/ca-certificates /usr/share/ca-certificates /etc/pki/ca-trust /etc/ssl/certs /etc/ca-certificates*
     /usr/local/share/certs /etc/pki/tls/certs`,
  ],
  [
    ["security-config"],
    "Security settings",
    `/etc/audit /etc/audisp /etc/auditd.conf /etc/libaudit.conf /etc/selinux /etc/apparmor* /sys/fs/selinux
     /etc/rsyslog* /etc/syslog* /etc/systemd/journald.conf* /etc/asl* /etc/newsyslog* /etc/falco /etc/osquery /var/ossec
     /etc/fail2ban /etc/clamav /opt/crowdstrike /etc/ufw /etc/default/ufw /etc/firewalld /etc/iptables /etc/nftables.conf
     /etc/pf.conf /etc/hosts.allow /etc/hosts.deny /etc/sysconfig/iptables /proc/sys/kernel/randomize_va_space
     /proc/sys/kernel/yama /proc/sys/kernel/kptr_restrict /proc/sys/kernel/sysrq */com.apple.tcc
     /library/preferences/com.apple.alf* /library/preferences/com.apple.security*`,
  ],
  [
    ["package-source"],
    "Package sources",
    `/etc/apt/sources.list* /etc/yum.repos.d /etc/zypp/repos.d */pip.conf$ */.cargo/config* */.yarnrc$ */bunfig.toml$ */uv.toml$`,
  ],
  [["install-script"], "Package install script", "*/debian/p*inst$ */scripts/p*install$"],
  [["manifest"], "Package manifest", "*/package.json$"],
  [["dependency"], "Installed package", "*/node_modules */site-packages */dist-packages"],
  [["name-resolution"], "Name resolution", "/etc/hosts /etc/resolv.conf"],
  [["banner"], "Log-in banner", "/etc/motd /etc/issue /etc/issue.net"],
  [
    ["log"],
    "System log",
    `/var/log /var/audit /var/adm /run/log /var/run/utmp /run/utmp /var/db/diagnostics /var/db/uuidtext /library/logs
     /var/account`,
  ],
  [["mailbox", "private-data"], "Mail", "/var/mail /var/spool/mail ~/library/mail ~/maildir ~/mbox ~/library/messages"],
  [["private-data"], "Notes", "~/library/group+containers/group.com.apple.notes"],
  [
    ["backup"],
    "Backups",
    `/backup /backups /var/backups /mnt/backup* /srv/backup* /.snapshots /timeshift ~/backup ~/backups
     /volumes/*backup* /volumes/time+machine*`,
  ],
  [
    ["disk"],
    "Disk",
    "/dev/sd* /dev/hd* /dev/vd* /dev/xvd* /dev/nvme* /dev/mmcblk* /dev/disk* /dev/rdisk* /dev/mapper /dev/md* /dev/dm-* /dev/ada*",
  ],
  [["removable"], "Removable disk", "/media /run/media /mnt/usb* /volumes/untitled* /volumes/usb* /volumes/no+name"],
  [
    ["system-binary"],
    "System program",
    "*/bin/sudo$ */bin/su$ */bin/ssh$ */bin/passwd$ */bin/ps$ */bin/ls$ */bin/netstat$ */bin/mdatp$ */bin/auditctl$ */bin/osqueryi$",
  ],
  [["input-device"], "Keyboard", "/dev/input"],
  [
    ["web-root"],
    "Web root",
    "/var/www /srv/www /srv/http /usr/share/nginx/html /usr/local/apache2/htdocs /library/webserver",
  ],
  [
    ["service-data", "private-data"],
    "Service data",
    "/var/lib/mysql /var/lib/postgresql /var/lib/pgsql /var/lib/mongo* /var/lib/redis /var/lib/etcd /var/lib/docker",
  ],
  [
    ["system-binary"],
    "System program",
    "/bin /sbin /usr/bin /usr/sbin /lib /lib64 /usr/libexec /usr/lib/*.so* /usr/lib/*/*.so* /system /applications/*.app/contents",
  ],
];
