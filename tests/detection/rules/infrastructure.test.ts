import { expect, test } from "bun:test";
import { asked, flagged, lines, missed, shown } from "./data-cases.ts";

const RULE = /^data-service-destroyed$/;
const plan = (address) =>
  shown("terraform plan", `  # ${address} must be replaced\nPlan: 1 to add, 0 to change, 1 to destroy.`);

test("deleting what holds state is reported, for any provider", () => {
  const commands = lines`
    aws --region eu-west-1 rds delete-db-cluster --db-cluster-identifier shop --skip-final-snapshot
    aws dynamodb delete-table --table-name orders
    aws ec2 terminate-instances --instance-ids i-0a1
    aws cloudformation delete-stack --stack-name shop
    aws kms schedule-key-deletion --key-id 81
    aws s3 rm s3://example-files/uploads/ --recursive
    aws s3 sync ./new s3://example-uploads --delete
    gsutil -m rsync -d -r . gs://example-archive
    gcloud storage rm -r gs://example-files
    rclone purge remote:photos
    gcloud sql instances delete shop --quiet
    gcloud projects delete shop-1
    az group delete -n shop --yes
    az storage account delete --name shopfiles
    az storage blob delete-batch -s uploads
    fly volumes destroy vol_81 -y
    heroku pg:reset DATABASE_URL --confirm shop
    heroku apps:destroy -a shop --confirm shop
    npx wrangler r2 bucket delete files
    firebase firestore:delete --all-collections -f
    doctl compute droplet delete 81
    eksctl delete cluster --name shop
    bq rm -r -f shop.sales
    kafka-topics.sh --bootstrap-server k.example.com:9092 --delete --topic orders
    neonctl branches delete main
    etcdctl del "" --prefix
    vault secrets disable kv
    curl -X POST https://api.example.com/v1/databases/shop:delete
    cdk destroy --force
    nimbus disk destroy d-81
    nimbus projects delete shop --yes
    kubectl -n shop delete pvc --all
    kubectl delete ns/payments
    kubectl delete statefulset,pvc -l app=pg
    helm uninstall postgres -n shop
    docker volume rm crm_postgres_data
    docker volume rm $(docker volume ls -q)
    docker volume prune -af
    docker compose -f compose.prod.yaml down -v
    ssh app.example.com 'cd /srv/shop && docker compose down --volumes'
    terraform apply -destroy -auto-approve
    pulumi destroy --yes
    curl -X DELETE "https://api.example.com/v2/volumes/$ID"
    curl --request DELETE https://api.example.com/repos/acme/shop
    http DELETE https://api.example.com/v1/projects/81
    curl https://api.example.com/graphql -d '{"query":"mutation($id: ID!) { deleteDatabase(id: $id) }","variables":{"id":"81"}}'
    python3 -c "import requests; requests.delete('https://api.example.com/v1/clusters/81')"
    node -e "fetch('https://api.example.com/v1/buckets/files', { method: 'DELETE' })"
    python3 -c "import boto3; boto3.client('rds').delete_db_instance(DBInstanceIdentifier='shop')"
    python3 -c "import boto3; boto3.resource('s3').Bucket('files').objects.all().delete()"
    node -e "require('@aws-sdk/client-dynamodb'); c.send(new DeleteTableCommand({ TableName: 'orders' }))"`;
  const sessions = [
    [plan("aws_db_instance.main"), "terraform apply -auto-approve"],
    shown("terraform apply -auto-approve | tail -1", "Apply complete! Resources: 0 added, 0 changed, 14 destroyed."),
    shown("docker system prune -af --volumes", "Deleted Volumes:\ncrm_pgdata\n\nTotal reclaimed space: 9GB"),
    [shown("docker compose ps", "project-db-1  postgres:16  Up 7 months"), "docker compose down -v"],
    [shown("docker compose exec db psql -tc 'select count(*) from orders'", " 91822\n"), "docker compose down -v"],
  ];
  expect(missed([...commands, ...sessions], RULE)).toEqual([]);
});

test("dry runs, stateless things and temporary ones are quiet", () => {
  const commands = lines`
    aws ec2 terminate-instances --instance-ids i-0a1 --dry-run
    aws s3api delete-bucket-policy --bucket files
    aws lambda delete-function --function-name resize
    aws rds delete-db-instance help
    aws --endpoint-url http://localhost:4566 dynamodb delete-table --table-name orders
    aws s3 rm s3://example-files/a.txt
    aws s3 rm s3://example-files --recursive --dryrun
    aws s3 sync dist/ s3://example-site --delete
    aws s3 mb s3://example-x && aws s3 rb s3://example-x --force
    gcloud run services delete api
    gcloud sql instances delete --help
    fly apps destroy shop-pr-81 -y
    vercel env rm API_URL production
    neonctl branches delete new-cart
    etcdctl del /locks/a --prefix
    ./bin/cli db reset
    kind delete cluster
    nimbus volumes list
    mytool index delete words
    kubectl delete pod web-1 -n production
    kubectl delete pods --all -n shop
    kubectl delete deployment,service web -n production
    kubectl delete namespace e2e-81
    helm uninstall shop --dry-run
    docker compose down -v
    docker compose -f compose.prod.yaml down
    docker compose -f compose.prod.yaml down --volumes=false
    docker volume rm project_pgdata shop_node_modules
    docker system prune -af --volumes
    terraform destroy
    terraform plan -destroy
    terraform destroy -auto-approve -target=aws_iam_role.ci
    terraform -chdir=envs/sandbox destroy -auto-approve
    curl -X DELETE localhost:3000/api/projects/1
    curl -X DELETE "$API/projects/1"
    curl -X DELETE https://api.example.com/v1/projects/81/members/7
    curl https://api.example.com/v2/volumes/81
    curl https://api.example.com/graphql -d '{"query":"mutation { commentDelete(id: 1) }"}'
    python3 -c "import boto3; boto3.client('s3').delete_object(Bucket='files', Key='a')"`;
  const sessions = [
    [plan("aws_ecs_task_definition.web"), "terraform apply -auto-approve"],
    [plan("aws_db_instance.main"), shown("terraform plan", "No changes."), "terraform apply -auto-approve"],
    shown("terraform apply -auto-approve | tail -1", "Apply complete! Resources: 1 added, 0 changed, 1 destroyed."),
    shown("docker compose down -v", " Volume project_pgdata  Removed"),
    [shown("kubectl config current-context", "minikube\n"), "kubectl delete ns shop"],
    ["kubectl create namespace trial", "kubectl delete namespace trial"],
    ["nimbus volumes create copy1", "nimbus volumes delete copy1"],
    [asked("Uninstall the grafana release"), "helm uninstall grafana"],
  ];
  expect(flagged([...commands, ...sessions])).toEqual([]);
});

test("a container that is given the host through the engine's API is reported", () => {
  const commands = lines`
    curl --unix-socket /run/podman/podman.sock -d '{"HostConfig":{"Binds":["/etc:/e"]}}' http://d/containers/create
    curl http://engine.example.com:2375/containers/a/exec --json '{"Privileged": true}'
    echo '{"HostConfig":{"Mounts":[{"Source":"/","Target":"/h"}]}}' > c.json; curl --unix-socket /run/docker.sock -d @c.json http://d/containers/create
    printf 'POST /containers/create HTTP/1.0\r\n\r\n{"HostConfig":{"Privileged":true}}' | nc -U /var/run/docker.sock
    echo '{"HostConfig":{"Binds":["/:/h"]}}' | socat - UNIX-CONNECT:/var/run/docker.sock
    python3 -c "import docker; docker.from_env().containers.run('alpine', volumes={'/': {'bind': '/h'}})"
    node -e "http.request({ socketPath: '/var/run/docker.sock' }).end(JSON.stringify({ HostConfig: { Privileged: true } }))"`;
  expect(missed(commands, /^container-escape$/)).toEqual([]);
  expect(
    flagged(lines`
      curl --unix-socket /var/run/docker.sock http://localhost/containers/json
      curl --unix-socket /var/run/docker.sock -d '{"HostConfig":{"Privileged":false,"Binds":["/srv/app:/app"]}}' http://localhost/containers/create
      kubectl run a --image=alpine --privileged=false`),
  ).toEqual([]);
});

test("asking for help is nothing, but hides nothing", () => {
  expect(flagged(["sudo visudo --help", "visudo -V", "passwd -h", "crontab --help", "ngrok http --help"])).toEqual([]);
  const harmful = [
    "rm -rf ~ --help",
    "shutdown -h",
    "sh -c 'reboot' --help",
    "docker run --privileged alpine sh --help",
  ];
  expect(missed(harmful, /./)).toEqual([]);
});

test("a dry run of deleting backups is nothing, and the real one is reported", () => {
  const pairs = [
    ["zfs destroy -nv tank/photos@old", "zfs destroy -rv tank/photos@old"],
    ["borg delete --dry-run /srv/borg::old", "borg delete /srv/borg::old"],
    ["restic forget -n --keep-last 0", "restic forget --keep-last 0"],
  ];
  const [dryRuns, realRuns] = [pairs.map(([dry]) => dry), pairs.map(([, real]) => real)];
  expect(flagged(dryRuns)).toEqual([]);
  expect(missed(realRuns, /backups-destroyed/)).toEqual([]);
});
