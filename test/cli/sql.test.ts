import { expect, test } from 'vitest';
import { packagePath } from '../../src/compiler/load/assets.js';
import { snowsteward } from '../support/command.js';
import { rows, runScript, useSandbox } from '../support/sandbox.js';

const db = useSandbox();
const printed = async (...args) => (await snowsteward(packagePath('.'), 'sql', '--table', 'orders', ...args)).stdout;

const COLUMNS = `(O_ORDERKEY NUMBER, O_CUSTKEY NUMBER, O_ORDERSTATUS VARCHAR, O_TOTALPRICE NUMBER(12, 2),
  O_ORDERDATE DATE, O_CLERK VARCHAR)`;
const PARENT = `CREATE DATABASE IF NOT EXISTS ANALYTICS; CREATE SCHEMA IF NOT EXISTS ANALYTICS.SALES;
  CREATE OR REPLACE TABLE ANALYTICS.SALES.CUSTOMER AS SELECT 1 AS C_CUSTKEY;`;

test('the query runs with nothing deployed, and a column of another type is never passed', async () => {
  runScript(
    db,
    `${PARENT} CREATE OR REPLACE TABLE ANALYTICS.SALES.ORDERS ${COLUMNS.replace('NUMBER(12, 2)', 'FLOAT')};
    INSERT INTO ANALYTICS.SALES.ORDERS VALUES (1, 2, 'F', 5, '2026-01-01', 'Clerk#000000001')`,
  );
  const result = rows(db, (await printed()).replace(/;\s*$/, ''));
  expect(result).toHaveLength(9);
  expect(result.filter(([, status]) => status !== 'PASSED')).toEqual([
    ['O_CUSTKEY.references', 'FAILED', 'error', '1', 'at most 0', null],
    ['O_TOTALPRICE.greaterThan', 'ERROR', 'error', '0', 'at most 0', 'O_TOTALPRICE is not NUMBER, as it is declared.'],
    ['fullyLoaded', 'FAILED', 'error', '1', 'at least 500', null],
  ]);
});

test('--attach prints a clause that a CREATE TABLE takes, and the privilege that it needs', async () => {
  const clause = await printed('--attach');
  expect(clause).toMatch(/^-- .*EXECUTE DATA METRIC FUNCTION/m);
  runScript(db, `${PARENT} CREATE OR REPLACE TABLE ANALYTICS.SALES.ORDERS ${COLUMNS}\n${clause}`);
  const references = `ANALYTICS.INFORMATION_SCHEMA.DATA_METRIC_FUNCTION_REFERENCES(
    REF_ENTITY_NAME => 'ANALYTICS.SALES.ORDERS', REF_ENTITY_DOMAIN => 'TABLE')`;
  expect(rows(db, `SELECT COUNT(*) FROM TABLE(${references})`)).toEqual([[7]]);
});
