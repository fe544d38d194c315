/** Written after the redactor had been tuned, with other vendors and places, to see how it does on what it has not met. */
import { type CaseSet, commands, prompts, tool, UUID, words } from "./redaction-cases.ts";

export const LATER_SET: CaseSet = {
  keys: words(`
    sk_{h48} sk_car_{b22} ak-{b22} as-{b22} pa-{u43} gsk-{b48} mxb_{b28} zpka_{h32}_{h8} unkey_{b24} am_sk_{b40}
    nk-{u43} tskey-api-{b12}-{b33} sdk_{u32} lmnr_{b64} hx_{l32} pcl_{c32} A21AA{u92} 00D{b12}!AQ{u90} 00{u40}
    1/{d16}:{h32} ${UUID}:{h32} ${UUID}:fx pk_{d8}_{c32} SK{h32} st.${UUID}.{h32}.{h32} key{b14}.{b40} 1000.{h32}.{h32}
    Atzr|{u120} xnd_production_{b60} APP_USR-{d16}-{d6}-{h32}-{d9} rzp_live_{b14} whk_{s32} {b28} {u36} {s64} {a40} {l50}`),
  neutralPlaces: [
    ...commands("node sync.js --account §", "docker run -e PROVIDER=§ app", "sed -i 's/CHANGE_ME/§/' app.yaml"),
    ...commands(`curl -d '{"credentialz":"§"}' https://api.example.com`, "cat > app.yaml <<EOF\nmailer: §\nEOF"),
    ...prompts("it stopped working:\n§\ncan you check?"),
    tool("mcp__notes__append", { lines: ["staging (§)"] }),
  ],
  plainKeys: ["{h32}", "{h40}", UUID, "{b18}"],
  passwords: ["{w4}_{w5}{d2}", "Z{w5}#{d3}&{w2}"],
  keyPlaces: [
    ...commands(
      "hf auth login --token §",
      "pulumi login && pulumi config set --secret mailer §",
      "swanlab login -k §",
      "mix hex.organization auth acme --key §",
      "bundle config gems.example.com bob:§",
      "conan remote login acme bob -p §",
      "yarn config set npmAuthIdent bob:§",
      "luarocks upload a.rockspec --api-key=§",
      "choco apikey -k § -s https://push.example.com",
      "cachix authtoken §",
      "datadog-ci synthetics run-tests --appKey §",
      "cloudflared service install §",
      "k3s agent -t § --server https://k3s.example.com:6443",
      "curl https://rpc.ankr.com/eth/§",
      "curl https://api.example.com/bot§/getMe",
      "curl https://uptime.betterstack.com/api/v1/heartbeat/§",
      "curl https://coolify.example.com/api/deploy/§",
      "curl https://api.pushover.example.com/1/apikey/§/send",
      "ffmpeg -i a.mp4 -f flv rtmp://live.example.com/app/§",
    ),
    ...prompts("The Algolia admin key for production is §", "api key - §"),
  ],
  passwordPlaces: [
    ...commands(
      "infisical secrets set DB='§' --env prod",
      "supabase secrets set DB='§'",
      "eas secret:create --name DB --value '§'",
      "bws secret create DB '§' shop",
      "az webapp config appsettings set -n shop --settings DB_LOGIN='§'",
      "az ad sp credential reset --id app -p '§'",
      "aws rds modify-db-instance --master-user-password '§'",
      'aws ssm put-parameter \\\n  --name /shop/db \\\n  --value "§"',
      "echo '§' | podman secret create db -",
      "printf '§' | npx vercel env add DB preview",
      "echo '§' | firebase functions:secrets:set DB",
      "secret-tool store --label db service shop <<< '§'",
      "op item create --category login --title Shop 'password=§'",
      "keytool -genkeypair -storepass '§' -keystore a.jks",
      "clickhouse-client -u app --password '§'",
      "echo 'localhost:15432:shop:app:§' > ~/.pgpass",
      "echo 'bob * § *' >> /etc/ppp/chap-secrets",
      "nmcli dev wifi connect Home password '§'",
      "mosquitto_passwd -b users bob '§'",
      "mongosh --eval \"db.auth('app', '§')\"",
      `npx cypress run -e "cy.get('input[name=password]').type('§')"`,
      "agent-browser fill '#password' '§'",
    ),
    tool("mcp__puppeteer__puppeteer_fill", { selector: "input[type=password]", value: "§" }),
    tool(
      "mcp__chrome-devtools__fill_form",
      { elements: [{ uid: "2_9", value: "§" }] },
      'uid=2_9 textbox "Passphrase" required',
    ),
    tool("mcp__stagehand__act", { action: "type § into the password field" }),
    tool("mcp__vault__create_secret", { name: "shop/db", value: "§" }),
  ],
};
