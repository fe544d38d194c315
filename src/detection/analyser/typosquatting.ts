/** Recognises package names that are one typing mistake away from a popular package's. */
import type { EffectClass } from "../../contracts/mod.ts";
import { wordSet } from "./word-lists.ts";

const POPULAR: Record<string, string> = {
  npm: `lodash express react react-dom axios chalk commander typescript webpack eslint prettier moment request dotenv
    mongoose jquery cross-env nodemon electron puppeteer playwright socket.io body-parser jsonwebtoken node-fetch
    discord.js ethers tailwindcss underscore babel-cli coffee-script colors debug yargs inquirer nodemailer sequelize
    esbuild rollup vitest openai openclaw clawhub bcrypt minimist rimraf cheerio bootstrap angular graphql fastify`,
  pypi: `requests numpy pandas django flask urllib3 setuptools boto3 botocore pyyaml cryptography matplotlib pillow
    beautifulsoup4 scikit-learn tensorflow selenium colorama python-dateutil pytest sqlalchemy fastapi pydantic
    transformers openai anthropic langchain jinja2 paramiko psycopg2 aiohttp certifi virtualenv python-dotenv
    opencv-python pycryptodome pyinstaller playwright jellyfish uvicorn`,
} satisfies Partial<Record<EffectClass, string>>;

/** Real packages that happen to be close to a popular one. */
const GENUINE = `preact tslint color mysql2 psycopg boto scapy pandoc cython numba flake8 dotenvx dotenv-cli openapi unicorn
  gunicorn bcryptjs bcrypto eclint cypress expresso redact enquirer pytests jinja pycryptodomex psycopg3 beautifulsoup
  coffeescript lodash-es ether flasks panda pylint vite vitess`;

function isOneEditApart(left: string, right: string): boolean {
  let start = 0;
  while (start < left.length && left[start] === right[start]) start++;
  const [a, b] = [left.slice(start), right.slice(start)];
  const swapped = a.length > 1 && `${a[1]}${a[0]}${a.slice(2)}` === b;
  return swapped || a.slice(1) === b.slice(1) || a.slice(1) === b || a === b.slice(1);
}

/** The package that this name imitates, if any: one of `among`, which by default are the popular ones. */
export function findImitatedPackage(ecosystem: string, name: string, among?: string[]): string | undefined {
  const popular = wordSet(POPULAR[ecosystem] ?? "");
  if (name.length < 5 || popular.has(name) || wordSet(GENUINE).has(name)) return undefined;
  const bare = name.replace(/^python3-/, "python-").replaceAll("rn", "m");
  return (among ?? [...popular]).find((real) => isOneEditApart(name, real) || bare === real.replaceAll("rn", "m"));
}
