// Other people's programs, each in a virtualenv of its own. `node python.js NAME...` installs some ahead of time.
import { Buffer } from 'node:buffer';
import { execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const UV = 'uv==0.13.15';
const DUCKDB = 'duckdb==2.0.1';
const GREAT_EXPECTATIONS = ['great-expectations==1.25.0', 'pandas==3.1.2'];

const PINS = {
  schemachange: ['schemachange==4.4.0', 'snowflake-connector-python==4.8.1'],
  snow: ['snowflake-cli==3.30.0'],
  opinions: ['fakesnow==0.12.1', 'snowflake-connector-python==4.8.1', 'sqlfluff==4.5.0'],
  duckdb: [DUCKDB],
  tpchgen: ['tpchgen-cli==4.0.0'],
  // dbt-core 1.12 downloads a binary from outside the registry while it installs.
  dbt: [DUCKDB, 'dbt-core==1.11.16', 'dbt-duckdb==1.12.0'],
  soda: [DUCKDB, 'soda-core==4.28.0', 'soda-duckdb==4.28.0'],
  // SodaCL is read by version 3 only, which needs an older DuckDB.
  sodacl: ['soda-core-duckdb==3.5.6', 'setuptools==80.9.0'],
  gx: [...GREAT_EXPECTATIONS, 'pyarrow==27.0.0'],
  'gx-sql': [DUCKDB, ...GREAT_EXPECTATIONS, 'duckdb-engine==0.17.0', 'sqlalchemy==2.0.59'],
};

/** Those that tests use. They are made before the tests start, which is where the network ends. */
export const TESTED = ['schemachange', 'snow', 'opinions', 'dbt', 'soda', 'sodacl', 'gx'];

/** Turns off every program's telemetry, version check and cloud detection. */
const QUIET = {
  SNOWFLAKE_DISABLE_PLATFORM_DETECTION: 'true',
  SNOWFLAKE_CLI_IGNORE_NEW_VERSION_WARNING: 'true',
  SNOWFLAKE_DISABLE_MINICORE: 'true',
  AWS_EC2_METADATA_DISABLED: 'true',
  DO_NOT_TRACK: '1',
  DBT_SEND_ANONYMOUS_USAGE_STATS: 'false',
  GX_ANALYTICS_ENABLED: 'false',
  SODA_CORE_TELEMETRY_ENABLED: 'false',
  OTEL_SDK_DISABLED: 'true',
  NO_PROXY: '127.0.0.1',
};

const venvs = resolve(process.env.SNOWSTEWARD_VENVS ?? fileURLToPath(new URL('../../../.venvs', import.meta.url)));

function installed(name, pins, install) {
  const folder = join(venvs, name);
  const marker = join(folder, 'pins.txt');
  if (!existsSync(marker) || readFileSync(marker, 'utf8') !== pins.join('\n')) {
    mkdirSync(venvs, { recursive: true });
    install(folder);
    writeFileSync(marker, pins.join('\n'));
  }
  return join(folder, 'bin');
}

/** The bin folder of a virtualenv named in PINS, which is made on first use. */
export function virtualenv(name) {
  const pins = PINS[name];
  if (!pins) throw new Error(`No virtualenv is named ${name}. There are: ${Object.keys(PINS).join(', ')}.`);
  const call = (program, ...args) => execFileSync(program, args, { stdio: ['ignore', 'ignore', 'inherit'] });
  return installed(name, pins, (folder) => {
    const uvBin = installed('uv', [UV], (uvFolder) => {
      call('python3', '-m', 'venv', uvFolder);
      call(join(uvFolder, 'bin/pip'), 'install', '--quiet', UV);
    });
    const uv = (...args) => call(join(uvBin, 'uv'), '--quiet', '--no-python-downloads', ...args);
    uv('venv', '--clear', '--python', 'python3', folder);
    // Wheels only, so that no build script runs.
    uv('pip', 'install', '--only-binary', ':all:', '--compile-bytecode', '--python', folder, ...pins);
  });
}

/** An environment that inherits nothing: no proxy, no credentials and no personal configuration. */
export function offlineEnvironment(bin, home) {
  return { PATH: `${bin}:/usr/bin:/bin`, HOME: home, SNOWFLAKE_HOME: home, LANG: 'C.UTF-8', NO_COLOR: '1', ...QUIET };
}

/** Runs a program of a virtualenv in that environment. It does not block, so a server in this process can answer it. */
export async function runPython(name, [program, ...args], { cwd, env = {}, input = '' } = {}) {
  const bin = virtualenv(name);
  const home = mkdtempSync(join(tmpdir(), 'snowsteward-home-'));
  try {
    // Soda 3 has no variable for this.
    mkdirSync(join(home, '.soda'));
    writeFileSync(join(home, '.soda/config.yml'), 'send_anonymous_usage_stats: false\n');
    const child = spawn(join(bin, program), args, {
      cwd: cwd ?? home,
      env: { ...offlineEnvironment(bin, home), ...env },
    });
    child.stdin.end(input);
    const read = async (stream) => Buffer.concat(await stream.toArray()).toString();
    const closed = new Promise((done, fail) => child.on('close', done).on('error', fail));
    const [status, stdout, stderr] = await Promise.all([closed, read(child.stdout), read(child.stderr)]);
    return { status, stdout, stderr };
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const name of process.argv.slice(2)) console.log(virtualenv(name));
}
