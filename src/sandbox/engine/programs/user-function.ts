interface Program {
  readonly name: string;
  readonly parameters: readonly (readonly [name: string, kind: string])[];
  readonly returns: string;
  readonly body: string;
  readonly strict: boolean;
  /** The session's time zone, which is the function's local time. */
  readonly zone: string;
  /** What starts a string in a VARIANT that stands for another type, and what comes before a time's hidden digits. */
  readonly marks: Readonly<Record<'float' | 'date' | 'timestamp_ltz' | 'binary' | 'time' | 'unshown', string>>;
}

type Realm = Pick<typeof globalThis, 'JSON' | 'Date' | 'Uint8Array'>;
type Call = (texts: readonly (string | null)[]) => string | null;

/** Calls a JavaScript UDF. `source` is a Program, and `args` a list of texts, both as JSON. */
export function callUserFunction(source: string, args: string): string | null {
  const HOUR = 3_600_000;

  /** Between instants and the zone's wall clock, both in milliseconds since 1970. */
  const clockIn = (timeZone: string): Record<'toWall' | 'toInstant', (time: number) => number> => {
    const format = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
    const offset = (time: number): number => {
      const [, sign = '', hours = 0, minutes = 0] =
        (!isNaN(time) && /GMT(.)(\d+):(\d+)/.exec(format.format(time))) || [];
      return Number(`${sign}1`) * (Number(hours) + Number(minutes) / 60) * HOUR;
    };
    const toInstant = (wall: number): number => {
      const [before, after] = [offset(wall - 24 * HOUR), offset(wall + 24 * HOUR)];
      return wall - (offset(wall - before) !== before && offset(wall - after) === after ? after : before);
    };
    return { toWall: (time) => time + offset(time), toInstant };
  };

  const localize = (realm: Realm, { toWall, toInstant }: ReturnType<typeof clockIn>): void => {
    const methods = realm.Date.prototype as unknown as Record<string, (this: Date, ...values: number[]) => number>;
    const onWall = (date: Date, method: string, values: number[]): number =>
      methods[method]?.apply(new Date(toWall(date.getTime())), values) ?? NaN;
    for (const field of ['FullYear', 'Month', 'Date', 'Day', 'Hours', 'Minutes']) {
      methods[`get${field}`] = function (): number {
        return onWall(this, `getUTC${field}`, []);
      };
      methods[`set${field}`] &&= function (...values: number[]): number {
        return this.setTime(toInstant(onWall(this, `setUTC${field}`, values)));
      };
    }
    methods['getTimezoneOffset'] = function (): number {
      return (this.getTime() - toWall(this.getTime())) / 60_000;
    };
    realm.Date = new Proxy(realm.Date, {
      construct: (target, parts: [number, number], type): object =>
        Reflect.construct(target, parts.length > 1 ? [toInstant(Date.UTC(...parts))] : parts, type) as object,
    });
  };

  const compile = ({ parameters, returns, body, strict, zone, marks }: Program): Call => {
    const vm = process.getBuiltinModule('node:vm');
    const parsingContext = vm.createContext({}, { codeGeneration: { strings: false, wasm: false } });
    // Values are made from the function's own globals, where `instanceof Array` and `instanceof Date` must hold.
    const realm = vm.runInContext('delete this.console, delete this.Intl, this', parsingContext) as Realm;
    const clock = clockIn(zone);
    localize(realm, clock);
    const names = parameters.map(([name]) => name);
    const run = vm.compileFunction(body, names, { parsingContext }) as (...values: unknown[]) => unknown;
    const kinds = new Map(Object.entries(marks).map(([kind, mark]) => [mark, kind]));

    const unmarked = (_key: string, value: unknown): unknown => {
      const kind = typeof value === 'string' ? kinds.get(value.charAt(0)) : undefined;
      if (kind === undefined) return value;
      const text = (value as string).slice(1).split(marks.unshown);
      const [shown = '', zoneOf = ''] = [text[0], text[1]?.split(' ')[1]];
      if (kind === 'time') return shown;
      if (kind === 'float' || kind === 'binary') return shown === 'undefined' ? undefined : read(shown, kind);
      const time = Date.parse(`${shown} ${zoneOf || 'Z'}`);
      return new realm.Date(zoneOf ? time : clock.toInstant(time));
    };
    const read = (text: string, kind: string): unknown => {
      if (kind === 'text') return text;
      if (kind === 'float') return Number(text.replace(/inf$/, 'Infinity'));
      if (kind === 'binary') return realm.Uint8Array.from(Buffer.from(text, 'hex'));
      return kind === 'date' || kind.startsWith('timestamp')
        ? new realm.Date(Number(text))
        : realm.JSON.parse(text, unmarked);
    };

    const shownTime = (time: number): string => {
      const wall = clock.toWall(time);
      const offset = new Date(Math.abs(wall - time)).toISOString().slice(11, 16).replace(':', '');
      const text = new Date(wall).toISOString().slice(0, -1).replace('T', ' ');
      return `${text}${marks.unshown}000 ${wall === time ? 'Z' : (wall < time ? '-' : '+') + offset}`;
    };
    // JSON.stringify has already turned a Date into text, so the value is read again from what holds it.
    function marked(this: Record<string, unknown>, key: string, value: unknown): unknown {
      const own = this[key];
      if (own instanceof realm.Date) return value === null ? null : marks.timestamp_ltz + shownTime(own.getTime());
      if (own instanceof realm.Uint8Array) return marks.binary + Buffer.from(own).toString('hex').toUpperCase();
      if (own === undefined && Array.isArray(this)) return `${marks.float}undefined`;
      return typeof value === 'number' && !Number.isFinite(value) ? `${marks.float}${value}` : value;
    }
    const write = (value: unknown): string | null => {
      if (value === undefined || (value === null && returns !== 'variant')) return null;
      if (['variant', 'object', 'array'].includes(returns)) return JSON.stringify(value, marked) ?? null;
      if (returns === 'float') return String(Number(value));
      if (returns === 'boolean') return String(Boolean(value));
      if (returns === 'binary') return Buffer.from(value as Uint8Array).toString('hex');
      if (returns === 'text') return (value as { toString(): string }).toString();
      // By way of text, which fails for an invalid date.
      return String(Date.parse(new Date(value as Date).toISOString()));
    };

    return (texts) => {
      if (strict && texts.includes(null)) return null;
      // SQL NULL is undefined in a function, and JSON null is null.
      return write(
        run(...texts.map((text, at) => (text === null ? undefined : read(text, parameters[at]?.[1] ?? '')))),
      );
    };
  };

  const cache = ((globalThis as { userFunctions?: Map<string, Call> }).userFunctions ??= new Map<string, Call>());
  try {
    const call = cache.get(source) ?? compile(JSON.parse(source) as Program);
    cache.set(source, call);
    return call(JSON.parse(args) as (string | null)[]);
  } catch (error) {
    const { name } = JSON.parse(source) as Program;
    throw new Error(`Snowflake 100132 P0000 JavaScript execution error: Uncaught ${String(error)} in ${name}`, {
      cause: error,
    });
  }
}
