import { Script, createContext } from 'node:vm';

export interface RealmHost {
  now(): number;
  /** Minutes east of UTC in the session's zone at that instant. */
  offsetAt(milliseconds: number): number;
}

/** Makes values inside the procedure's realm, where `instanceof Array` and `instanceof Date` must hold. */
export interface Realm {
  run(script: Script): unknown;
  parse(json: string): unknown;
  date(milliseconds: number): Date;
  error(message: string): Error;
}

// Snowflake's engine has the standard library only, and its local time is the session's.
const prelude = new Script(`(function (host) {
  const SystemDate = Date;
  const local = (date) => new SystemDate(date.getTime() + (isNaN(date) ? 0 : host.offsetAt(date.getTime()) * 60000));
  for (const field of ['FullYear', 'Month', 'Date', 'Day', 'Hours', 'Minutes']) {
    SystemDate.prototype['get' + field] = function () { return local(this)['getUTC' + field](); };
  }
  SystemDate.prototype.getTimezoneOffset = function () { return (this - local(this)) / 60000; };
  SystemDate.now = () => host.now();
  globalThis.Date = new Proxy(SystemDate, {
    construct: (target, args, type) => Reflect.construct(target, args.length === 0 ? [host.now()] : args, type),
    apply: () => new SystemDate(host.now()).toString(),
  });
  for (const name of ['console', 'Intl', 'WebAssembly', 'eval']) delete globalThis[name];
  return { parse: JSON.parse, date: (time) => new SystemDate(time), error: (message) => new Error(message) };
})`);

/** A fresh global scope, so that nothing leaks from one call to the next. It is no security boundary. */
export function createRealm(host: RealmHost): Realm {
  const context = createContext({}, { codeGeneration: { strings: false, wasm: false } });
  const install = prelude.runInContext(context) as (host: RealmHost) => Omit<Realm, 'run'>;
  return { ...install(host), run: (script): unknown => script.runInContext(context) };
}
