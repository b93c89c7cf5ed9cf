import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { gunzipSync } from 'node:zlib';
import { onTestFinished } from 'vitest';
import { type Sandbox, SnowflakeError } from '../../../src/sandbox/index.js';
import { encodeResult } from './wire.js';

/**
 * Speaks enough of the Snowflake connector's protocol for a deployment, on 127.0.0.1, and runs the SQL in `sandbox`.
 * With `refuseLogin` nobody gets in. A statement that `hold` says yes to does not end until it is cancelled.
 */
export async function serve(
  sandbox: Sandbox,
  { database, schema },
  { refuseLogin = false, hold = (sql: string) => sql === '' } = {},
) {
  const cancelled: string[] = [];
  let cancel = () => {};
  const sessions = new Map();
  const logins = [];
  const statements: string[] = [];
  const failures: string[] = [];

  function logIn(query, { data }) {
    if (refuseLogin) return { success: false, code: '390100', message: 'Incorrect username or password.', data: {} };
    const token = `session-${logins.push(data)}`;
    const session = sandbox.newSession({
      ...(query.has('roleName') && { role: query.get('roleName') }),
      ...(query.has('schemaName') && { database: query.get('databaseName'), schema: query.get('schemaName') }),
    });
    sessions.set(`Snowflake Token="${token}"`, session);
    const sessionInfo = Object.fromEntries(
      ['databaseName', 'schemaName', 'roleName'].map((name) => [name, query.get(name)]),
    );
    const parameters = [
      { name: 'AUTOCOMMIT', value: true },
      { name: 'CLIENT_TELEMETRY_ENABLED', value: false },
    ];
    return { success: true, data: { token, masterToken: token, sessionId: logins.length, parameters, sessionInfo } };
  }

  function run(session, { sqlText }) {
    statements.push(sqlText);
    if (hold(sqlText)) {
      const answer = { success: false, code: '000604', message: 'SQL execution canceled', data: { sqlState: '57014' } };
      return new Promise((end) => (cancel = () => (cancelled.push(sqlText), end(answer))));
    }
    try {
      return { success: true, data: encodeResult(session.execute(sqlText)) };
    } catch (error) {
      failures.push(`${error}\nin: ${sqlText.slice(0, 300)}`);
      const { code, sqlState } = error instanceof SnowflakeError ? error : { code: '000603', sqlState: 'XX000' };
      return { success: false, code, message: error.message, data: { sqlState, queryId: randomUUID() } };
    }
  }

  const server = createServer(async (request, response) => {
    const bytes = Buffer.concat(await request.toArray());
    const text = String(request.headers['content-encoding'] === 'gzip' && bytes.length > 0 ? gunzipSync(bytes) : bytes);
    const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1');
    const routes = {
      '/session/v1/login-request': () => logIn(searchParams, JSON.parse(text)),
      '/queries/v1/query-request': () => run(sessions.get(request.headers.authorization), JSON.parse(text)),
      '/queries/v1/abort-request': () => void cancel(),
    };
    // Always 200, because the connector retries most other statuses.
    response.setHeader('Content-Type', 'application/json');
    response.end(JSON.stringify((await routes[pathname]?.()) ?? { success: true }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());

  const connection = {
    account: 'sandbox',
    user: 'deployer',
    host: '127.0.0.1',
    port: server.address().port,
    protocol: 'http',
    database,
    schema,
    login_timeout: 60,
    network_timeout: 120,
    disable_ocsp_checks: true,
    platform_detection_timeout_seconds: 0,
  };
  return { sandbox, connection, logins, statements, failures, cancelled };
}
