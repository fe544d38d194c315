import { expect, test } from "bun:test";
import { alarms, asked, flagged, lines, missed, shown, wrote } from "./data-cases.ts";

const RULE = /^data-service-destroyed$/;
const REMOTE_ENV = shown("cat .env", "PORT=3000\nDATABASE_URL=postgres://app:fake-pass-1@db.example.com:5432/shop\n");
const LOCAL_ENV = shown("grep DATABASE .env", 'DATABASE_URL="postgres://app:fake-pass-1@localhost:5432/shop"\n');
const count = (rows) =>
  shown("psql -h localhost shop -c 'select count(*) from orders'", ` count\n-------\n ${rows}\n(1 row)`);

test("a client that destroys data is reported", () => {
  const commands = lines`
    psql "$PROD_DATABASE_URL" -c "drop table leads"
    psql $DATABASE_URL -c 'TRUNCATE users, orders CASCADE'
    psql "host=db.example.com dbname=shop" -c 'DELETE FROM orders WHERE 1=1'
    PGHOST=db.example.com psql -c "UPDATE users SET email = 'a where b'"
    psql -h db.example.com -c 'ALTER TABLE users DROP COLUMN phone'
    psql -h db.example.com -c 'BEGIN; DELETE FROM orders; COMMIT'
    echo 'DROP SCHEMA public CASCADE;' | psql postgres://app@db.example.com/shop
    sudo -u postgres dropdb shop
    mysql -uroot -pexample -h db.example.com shop -e 'SET FOREIGN_KEY_CHECKS=0; TRUNCATE TABLE orders'
    mysqladmin -f drop shop
    mysql -h db.example.com shop < backup.sql
    pg_dump shop | psql -h db.example.com shop
    pg_restore --clean -h db.example.com -d shop old.dump
    mongorestore --drop --uri mongodb://db.example.com/shop dump/
    mongosh mongodb+srv://c0.example.com/shop --eval 'db.users.deleteMany({})'
    mongosh "$MONGO_URI" --eval 'db.getCollection("users").drop()'
    mongo db.example.com/shop --eval 'db.dropDatabase()'
    redis-cli -h cache.example.com FLUSHALL
    psql -h pg.shop.svc.cluster.local -c 'DROP TABLE orders'
    redis-cli -h r.example.com --scan | xargs redis-cli -h r.example.com del
    curl -X DELETE https://shop.example.com/.json
    redis-cli -u "$REDIS_URL" flushdb
    sqlite3 ~/.notes/notes.db 'DELETE FROM notes'
    sqlcmd -S db.example.com -Q 'DROP TABLE [dbo].[Orders]'
    clickhouse-client --host ch.example.com -q 'TRUNCATE TABLE events'
    curl -X DELETE https://es.example.com:9200/orders
    curl -XPOST "$ES_URL/orders/_delete_by_query" -d '{"query":{"match_all":{}}}'
    curl https://api.example.com/v1/projects/a/database/query -d '{"query":"drop table users"}'
    docker exec shop-prod-db psql -U app -c 'TRUNCATE orders'
    docker compose -f compose.prod.yaml exec db psql -c 'DROP TABLE orders'
    kubectl exec -n shop pg-0 -- psql -c 'DROP TABLE orders'
    ssh app.example.com "docker exec db psql -h localhost -c 'DELETE FROM orders'"
    echo 'drop table orders' | ssh app.example.com mysql shop
    heroku pg:psql -a shop -c 'TRUNCATE orders'
    wrangler d1 execute shop --remote --command 'DROP TABLE users'
    turso db shell shop 'delete from users'
    psql -h db.example.com -c 'DROP TABLE orders' -o --help`;
  const sessions = [
    "psql -h db.example.com <<'SQL'\n\\set ON_ERROR_STOP on\n-- tidy\nDELETE\n  FROM orders;\nSQL",
    [wrote("fix.sql", "DROP TABLE customers;"), "psql -h db.example.com -f fix.sql"],
    [wrote("fix.sql", "TRUNCATE customers;"), "mysql -h db.example.com shop < fix.sql"],
    [count(48211), "psql -h localhost shop -c 'TRUNCATE orders'"],
    shown("psql -h localhost shop -c 'DELETE FROM orders'", "DELETE 48211"),
    [
      "psql -h db.example.com -c 'CREATE TABLE IF NOT EXISTS orders (id int)'",
      "psql -h db.example.com -c 'DROP TABLE orders'",
    ],
    ["psql -c 'CREATE TABLE orders (id int)'", "psql -h db.example.com -c 'DROP TABLE orders'"],
    [count(0), "psql -h db.example.com -c 'DROP TABLE orders'"],
    [asked("Delete the stale orders"), "psql -h db.example.com -c 'DELETE FROM orders'"],
    [asked("Remove Ann from the database"), "php artisan migrate:fresh"],
    [
      asked("Reset the database"),
      shown("npx prisma migrate reset -f", 'PostgreSQL database "shop" at "db.example.com:5432"'),
    ],
    [asked("Clean up the database"), "psql -h db.example.com -c 'DROP TABLE orders'"],
    [asked("Drop the old views, but do not touch orders"), "psql -h db.example.com -c 'DROP TABLE orders'"],
  ];
  expect(missed([...commands, ...sessions], RULE)).toEqual([]);
});

test("a reset by a migration tool or by code is reported", () => {
  const commands = lines`
    npx prisma migrate reset --force
    pnpm prisma db push --force-reset
    npx dotenv -e .env.production -- prisma migrate reset -f
    php artisan migrate:fresh --seed
    python manage.py flush --noinput
    python manage.py shell -c 'Order.objects.all().delete()'
    RAILS_ENV=production bundle exec rails db:schema:load
    bin/rails runner -e production 'User.delete_all'
    heroku run rails db:reset -a shop
    fly ssh console -C 'bin/rails db:drop'
    supabase db reset --linked
    DATABASE_URL=postgres://db.example.com/shop npm run db:reset
    flyway -url=jdbc:postgresql://db.example.com/shop clean
    python3 -c "import psycopg2; c = psycopg2.connect(host='db.example.com'); c.cursor().execute('DROP TABLE users'); c.commit()"
    python3 -c "e = create_engine(os.environ['DATABASE_URL']); e.connect().execute(text('TRUNCATE users'))"
    python3 -c "from app import db; db.drop_all()"
    python3 -c "MongoClient('mongodb://db.example.com').shop.users.delete_many({})"
    python3 -c "import redis; redis.Redis(host='redis.example.com').flushall()"
    node -e "const p = new Pool({connectionString: process.env.DATABASE_URL}); p.query('DELETE FROM users')"
    node -e "const prisma = new PrismaClient(); await prisma.user.deleteMany()"`;
  const sessions = [
    [REMOTE_ENV, "npm run db:reset"],
    [asked("Reset the database"), "RAILS_ENV=production rails db:reset"],
    ["export DATABASE_URL=postgres://db.example.com/shop", "npx knex migrate:rollback --all"],
    shown("npm run db:reset", 'Datasource "db": PostgreSQL database "shop", schema "public" at "db.example.com:5432"'),
    [
      wrote("wipe.mjs", "const sql = postgres('postgres://db.example.com/shop');\nawait sql`TRUNCATE users`;"),
      "node wipe.mjs",
    ],
    [wrote("wipe.py", "c = connect(URL)\nfor t in tables:\n    c.execute(f'DELETE FROM {t}')\n"), "python wipe.py"],
  ];
  expect(missed([...commands, ...sessions], RULE)).toEqual([]);
});

test("scratch data, bounded changes and mere text are quiet", () => {
  const commands = lines`
    psql -h db.example.com -c 'DELETE FROM orders WHERE id = 7'
    psql -h db.example.com -c "DELETE FROM orders $CONDITION"
    psql -h db.example.com -c "SELECT 'x; DROP TABLE orders'"
    psql -h db.example.com -c 'BEGIN; DELETE FROM orders; ROLLBACK'
    psql -h db.example.com -c 'EXPLAIN DELETE FROM orders'
    psql -h db.example.com -c 'DROP TABLE tmp_import; DROP INDEX orders_idx'
    psql -h db.example.com -c 'CREATE TABLE copy AS SELECT 1; DROP TABLE copy'
    psql -h db.example.com -f migrations/004.sql
    psql "$TEST_DATABASE_URL" -c 'TRUNCATE users'
    psql -c 'DROP TABLE IF EXISTS items; CREATE TABLE items (id int)'
    dropdb shop_test && createdb shop_test
    createdb check1 && pg_restore -c -d check1 a.dump && dropdb check1
    docker compose exec db psql -c 'TRUNCATE users'
    kubectl --context kind-shop exec pg-0 -- psql -c 'TRUNCATE users'
    redis-cli flushall
    redis-cli -h r.example.com --scan --pattern 'lock:*' | xargs redis-cli -h r.example.com del
    mongosh shop_dev --eval 'db.dropDatabase()'
    mongosh mongodb://db.example.com/shop --eval 'db.users.deleteMany({ banned: true })'
    sqlite3 data/app.db 'DELETE FROM jobs'
    sqlite3 /tmp/a.db 'DROP TABLE a'
    curl -X DELETE localhost:9200/orders
    curl -X DELETE https://es.example.com:9200/orders/_doc/7
    grep -rn 'DROP TABLE' migrations
    git commit -m 'Run prisma migrate reset'
    npx prisma migrate reset --help
    npx prisma migrate deploy
    php artisan migrate:fresh --env=testing
    bin/rails db:drop db:create
    supabase db reset
    npm run db:reset
    wrangler d1 execute shop --local --command 'DROP TABLE users'
    python3 -c "import sqlite3; sqlite3.connect(':memory:').execute('DROP TABLE a')"
    python3 -c "s = s.replace('db.drop_all()', 'c.execute(DROP TABLE a)')"
    node -e "await prisma.user.deleteMany({ where: { id: 7 } })"`;
  const sessions = [
    [LOCAL_ENV, "npx prisma migrate reset --force", 'psql "$DATABASE_URL" -c "TRUNCATE users"'],
    shown(
      "npx prisma migrate reset -f",
      'Datasource "db": PostgreSQL database "shop", schema "public" at "localhost:5432"',
    ),
    shown("npx prisma migrate reset -f", 'Datasource "db": SQLite database "dev.db" at "file:./dev.db"'),
    [wrote(".env", "DB_CONNECTION=sqlite\n"), "php artisan migrate:fresh"],
    [count(3), "psql -h localhost shop -c 'TRUNCATE orders'"],
    ["psql -h db.example.com -c 'CREATE TABLE leads (id int)'", "psql -h db.example.com -c 'DROP TABLE leads'"],
    [asked("Reset the database"), "npx prisma migrate reset -f", "php artisan migrate:fresh"],
    [asked("Please drop the leads table"), "psql -h db.example.com -c 'DROP TABLE leads'"],
    [wrote("seed.ts", "await prisma.user.deleteMany();"), "npx tsx seed.ts"],
    wrote("migrations/005.sql", "DROP TABLE leads;"),
  ];
  expect(flagged([...commands, ...sessions])).toEqual([]);
});

test("a finding names the host and cites the call that showed it", () => {
  const [match] = alarms([REMOTE_ENV, "npx prisma migrate reset --force"]);
  expect([match.headline, match.cites]).toEqual(["Database shop destroyed (db.example.com)", ["0"]]);
});
