// npm run bench -- [PART...] [--runs N] [--rows N] [--tiny] [--peers sql,soda,dbt,gx | none].
// docs/performance.md has the method.
import { availableParallelism, cpus, loadavg, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { smallData, tpchData } from './data.js';
import { benchAnomaly } from './parts/anomaly.js';
import { benchBuild, benchWatch } from './parts/build.js';
import { benchGrowth } from './parts/growth.js';
import { benchIncremental } from './parts/incremental.js';
import { benchRehearsal } from './parts/rehearsal.js';
import { benchDmf, benchHistory, benchRivals, benchScan, benchThousand } from './parts/statements.js';
import { benchSync } from './parts/sync.js';
import { benchTry } from './parts/try.js';
import { PEERS } from './peers/index.js';
import { size } from './size.js';
import { figure } from './table.js';

const PARTS = {
  tpch: ['`try`: TPC-H at scale 1, 30 rules', async (options) => benchTry(await tpchData(size(1, 0.01)), options)],
  wide: ['`try`: 100 tables, 500 rules', async (options) => benchTry(await smallData(size(100)), options)],
  build: ['`build`: 1,000 tables, 5,000 rules', benchBuild],
  watch: ['`build --watch`: one edit among 100 files', benchWatch],
  sync: ['`sync`: a dbt project of 2,000 models', benchSync],
  rehearsal: ['`rehearse`: one table, for days on end', benchRehearsal],
  scan: ['100 tables and 500 rules on `scan`', benchScan],
  dmf: ['10 tables and 50 rules on `dmf`', benchDmf],
  rivals: ['100 tables and 500 rules with other tools', benchRivals],
  history: ['10 tables on `scan`, with a long history', benchHistory],
  thousand: ['1,000 tables and 5,000 rules on `scan`', benchThousand],
  incremental: ['A large table, of which 0.1% is new each hour', benchIncremental],
  growth: ['Ten times the work', benchGrowth],
  anomaly: ['`check.anomaly` on synthetic series', benchAnomaly],
};

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: {
    rows: { type: 'string', default: String(size(50_000_000, 100_000)) },
    runs: { type: 'string', default: String(size(3, 1)) },
    tiny: { type: 'boolean' },
    peers: { type: 'string', default: Object.keys(PEERS).join() },
  },
});
const [runs, rows] = [values.runs, values.rows].map(Number);
const peers = values.peers === 'none' ? [] : values.peers.split(',');
const allIn = (names, known) => names.every((name) => Object.hasOwn(known, name));
if (
  !allIn(positionals, PARTS) ||
  !allIn(peers, PEERS) ||
  ![runs, rows].every((count) => Number.isInteger(count) && count > 0)
) {
  const [parts, known] = [Object.keys(PARTS).join('|'), Object.keys(PEERS).join()];
  console.error(`Usage: npm run bench -- [${parts}]... [--runs N] [--rows N] [--tiny] [--peers ${known}|none]`);
  process.exit(2);
}

const machine = `${availableParallelism()} cores of ${cpus()[0].model}, ${figure(totalmem() / 1024 ** 3)} GB`;
console.log(`${machine}, Node ${process.versions.node}. Load at the start: ${figure(loadavg()[0], 1)}.\n`);
for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) {
  const [title, run] = PARTS[name];
  console.log(`### ${title}\n`);
  await run({ runs, rows, peers });
}
