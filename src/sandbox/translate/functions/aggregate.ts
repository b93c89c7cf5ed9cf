import type { Window } from '../../syntax/ast.js';
import { compilationError } from '../../syntax/errors.js';
import {
  ARRAY,
  BOOLEAN,
  FLOAT,
  INTEGER,
  MAX_PRECISION,
  numberType,
  OBJECT,
  type SqlType,
  TEXT,
  VARIANT,
} from '../../syntax/types.js';
import { calculate, truncatedQuotient } from '../arithmetic.js';
import { cast } from '../convert/cast.js';
import { asNumeric } from '../convert/coerce.js';
import { keyOf } from '../convert/keys.js';
import { asElement, definedIn, elementsOf, jsonFromText, withoutJsonNull } from '../convert/variant.js';
import { orderClause, sortSql } from '../sorting.js';
import { quote } from '../storage.js';
import { constantOf, integerDigits, invalidArguments, scaleOf, sqlList, stored, type Typed, typed } from '../typed.js';
import type { Build, Definition, Family, Invocation } from './definition.js';
import { HASH, hashOf } from './encoding.js';
import { duplicateKey, memberText } from './semi-structured.js';

const COUNT = numberType(18);

function aggregate(signature: string, build: Build, ordered: boolean = false): Definition {
  return { role: 'aggregate', signature, build, ordered };
}

/** A DuckDB aggregate with the call's DISTINCT, WITHIN GROUP and OVER. */
function apply({ call, withinGroup, over }: Invocation, name: string, args: string, filter?: string): string {
  const inside = `${call.distinct ? 'DISTINCT ' : ''}${args}${orderClause(withinGroup.map(sortSql))}`;
  return `${name}(${inside})${filter ? ` FILTER (WHERE ${filter})` : ''}${call.over ? ` OVER (${over})` : ''}`;
}

function plain(signature: string, type: SqlType, name: string): Definition {
  return aggregate(signature, (invocation, ...args) => typed(apply(invocation, name, sqlList(args)), type));
}

/** A row counts only if none of its values is NULL or JSON null. */
const count: Build = (invocation, ...args) => {
  const keys = args.map((arg) =>
    arg.type.kind === 'variant' ? withoutJsonNull(keyOf(arg, 'equality')) : keyOf(arg, 'equality'),
  );
  if (keys.length === 1) return typed(apply(invocation, 'count', keys.join()), COUNT);
  return typed(
    apply(invocation, 'count', `row(${keys.join(', ')})`, keys.map((key) => `${key} IS NOT NULL`).join(' AND ')),
    COUNT,
  );
};

function withDistinct(invocation: Invocation, distinct: boolean): Invocation {
  return { ...invocation, call: { ...invocation.call, distinct } };
}

const countDistinct: Build = (invocation, ...args) => count(withDistinct(invocation, true), ...args);

const sum: Build = (invocation, { sql, type }) => {
  const total = type.kind === 'number' ? numberType(type.precision + 12, type.scale) : type;
  return typed(apply(invocation, 'sum', sql), total);
};

/** Whether a window grows by all the rows of one key at a time, as it does when it has ORDER BY and no frame. */
function isCumulativeRange({ orderBy, frame }: Window): boolean {
  if (!frame) return orderBy.length > 0;
  return frame.unit === 'RANGE' && !frame.start.offset && !frame.end.offset && frame.end.side === 'CURRENT ROW';
}

const average: Build = (invocation, value) => {
  if (value.type.kind === 'float') return typed(apply(invocation, 'avg', value.sql), FLOAT);
  const [total, rows, { over }] = [sum(invocation, value), count(invocation, value), invocation.call];
  // In the reference's examples, any other window has three more decimals and not six, and does not round.
  return over && !isCumulativeRange(over) ? truncatedQuotient(total, rows, 3) : calculate(total, '/', rows);
};

function extreme(name: 'min' | 'max'): Definition {
  return aggregate('any', (invocation, value) => {
    const key = keyOf(value, 'order');
    return typed(
      key === value.sql ? apply(invocation, name, key) : apply(invocation, `arg_${name}`, `${value.sql}, ${key}`),
      value.type,
    );
  });
}

function extremeBy(name: 'min' | 'max'): Definition {
  return aggregate('any any integer?', (invocation, value, by, limit?: Typed) => {
    const item = limit ? asElement(cast(value, VARIANT, invocation.zone).sql) : value.sql;
    const args = `${item}, ${keyOf(by, 'order')}`;
    if (!limit) return typed(apply(invocation, `arg_${name}_null`, args), value.type);
    return typed(`to_json(${apply(invocation, `arg_${name}`, `${args}, ${limit.sql}`)})`, ARRAY);
  });
}

/** DuckDB raises an error on NaN and infinity, where Snowflake gives NaN. */
function statistic(name: string): Definition {
  return aggregate('amount', (invocation, value) => {
    const { sql } = stored(value.sql, FLOAT);
    if (value.type.kind === 'number') return typed(apply(invocation, name, sql), FLOAT);
    const finite = apply(invocation, name, sql, `isfinite(${sql})`);
    return typed(
      `CASE WHEN NOT ${apply(invocation, 'bool_and', `isfinite(${sql})`)} THEN CAST('NaN' AS DOUBLE) ELSE ${finite} END`,
      FLOAT,
    );
  });
}

/** Interpolating adds three decimals to a NUMBER. */
function interpolated(invocation: Invocation, value: Typed, fraction: number): Typed {
  const scale = Math.min(scaleOf(value.type) + 3, MAX_PRECISION - 1);
  const type = value.type.kind === 'number' ? numberType(integerDigits(value.type) + scale, scale) : FLOAT;
  return typed(
    apply({ ...invocation, withinGroup: [] }, 'quantile_cont', `${stored(value.sql, type).sql}, ${fraction}`),
    type,
  );
}

function fractionOf(value: Typed): number {
  const fraction = Number(constantOf(value, 'a percentile'));
  if (fraction >= 0 && fraction <= 1) return fraction;
  throw compilationError('001015', '22023', `The percentile ${fraction} is not between 0 and 1.`);
}

function percentile(isContinuous: boolean): Definition {
  const build: Build = (invocation, fraction) => {
    const [key, ...others] = invocation.withinGroup;
    const value = key && others.length === 0 ? asNumeric(key.value, invocation.zone) : undefined;
    if (!value)
      throw invalidArguments(
        invocation.name,
        invocation.withinGroup.map((sortKey) => sortKey.value),
      );
    const share = fractionOf(fraction);
    if (isContinuous) return interpolated(invocation, value, key?.descending ? 1 - share : share);
    const sign = key?.descending ? '-' : '';
    return typed(
      `(${sign}${apply({ ...invocation, withinGroup: [] }, 'quantile_disc', `${sign}(${value.sql}), ${share}`)})`,
      value.type,
    );
  };
  return aggregate('numeric', build, true);
}

/** With DISTINCT, Snowflake orders only by the aggregated expression, and DuckDB only by its argument. */
function collected(invocation: Invocation, value: Typed, item: string): string {
  const [key] = invocation.withinGroup;
  if (!invocation.call.distinct || !key) return apply(invocation, 'list', item, `${item} IS NOT NULL`);
  if (invocation.withinGroup.length > 1 || key.value.sql !== value.sql) {
    throw compilationError('002024', '42601', 'The WITHIN GROUP key is not a valid order by expression with DISTINCT');
  }
  const entries = apply(
    { ...invocation, withinGroup: [] },
    'list',
    `struct_pack(k := ${keyOf(value, 'order')}, v := ${item})`,
    `${item} IS NOT NULL`,
  );
  return `list_transform(list_sort(${entries}, '${key.descending ? 'DESC' : 'ASC'}'), lambda entry: entry['v'])`;
}

const arrayAgg: Build = (invocation, value) =>
  typed(
    `coalesce(to_json(${collected(invocation, value, cast(value, VARIANT, invocation.zone).sql)}), CAST('[]' AS JSON))`,
    ARRAY,
  );

/** Each element is kept as often as the array that has the most of it does. */
const arrayUnion: Build = (invocation, array) => {
  const numbered = `lambda item, place: struct_pack(v := item, n := len(list_filter(list_slice(items, 1, place), lambda other: other = item)))`;
  const lists = apply(invocation, 'list', definedIn(elementsOf(array.sql)));
  const entries = `flatten(list_transform(${lists}, lambda items: list_transform(items, ${numbered})))`;
  const firsts = `invoke(lambda entries: list_filter(entries, lambda entry, place: list_position(entries, entry) = place), ${entries})`;
  return typed(`coalesce(to_json(list_transform(${firsts}, lambda entry: entry['v'])), CAST('[]' AS JSON))`, ARRAY);
};

const listAgg: Build = (invocation, value, delimiter?: Typed) => {
  const separator = quote(delimiter ? constantOf(delimiter, 'a LISTAGG delimiter') : '');
  return typed(
    `coalesce(array_to_string(${collected(invocation, value, cast(value, TEXT, invocation.zone).sql)}, ${separator}), '')`,
    TEXT,
  );
};

const objectAgg: Build = (invocation, key, value) => {
  const member = memberText(key.sql, value.sql);
  const members = `coalesce(${apply(invocation, 'string_agg', `${member}, ','`)}, '')`;
  const present = `${value.sql} IS NOT NULL`;
  const keys = apply(withDistinct(invocation, true), 'count', key.sql, present);
  const hasTwins = `${apply(invocation, 'count', member)} > ${keys}`;
  const twin = apply(withDistinct(invocation, false), 'mode', key.sql, present);
  return typed(
    `CASE WHEN ${hasTwins} THEN ${duplicateKey(twin)} ELSE ${jsonFromText(`'{' || ${members} || '}'`)} END`,
    OBJECT,
  );
};

export const AGGREGATE_FUNCTIONS: Family = {
  COUNT: aggregate('any any...', count),
  // NULL on no rows, and 0 on rows of which none matches.
  COUNT_IF: aggregate('boolean', (invocation, test) =>
    typed(apply(invocation, 'sum', `CASE WHEN ${test.sql} THEN 1 ELSE 0 END`), numberType(13)),
  ),
  'APPROX_COUNT_DISTINCT APPROXIMATE_COUNT_DISTINCT HLL': aggregate('any any...', countDistinct),
  SUM: aggregate('amount', sum),
  AVG: aggregate('amount', average),
  MIN: extreme('min'),
  MAX: extreme('max'),
  MIN_BY: extremeBy('min'),
  MAX_BY: extremeBy('max'),
  ANY_VALUE: aggregate('any', (invocation, { sql, type }) => typed(apply(invocation, 'first', sql), type)),
  MODE: aggregate('any', (invocation, { sql, type }) => typed(apply(invocation, 'mode', sql), type)),
  MEDIAN: aggregate('numeric', (invocation, value) => interpolated(invocation, value, 0.5)),
  PERCENTILE_CONT: percentile(true),
  PERCENTILE_DISC: percentile(false),
  APPROX_PERCENTILE: aggregate('float numeric', (invocation, value, fraction) =>
    interpolated(invocation, value, fractionOf(fraction)),
  ),
  'STDDEV STDDEV_SAMP': statistic('stddev_samp'),
  STDDEV_POP: statistic('stddev_pop'),
  'VARIANCE VARIANCE_SAMP VAR_SAMP': statistic('var_samp'),
  'VARIANCE_POP VAR_POP': statistic('var_pop'),
  SKEW: statistic('skewness'),
  KURTOSIS: statistic('kurtosis'),
  CORR: plain('float float', FLOAT, 'corr'),
  COVAR_POP: plain('float float', FLOAT, 'covar_pop'),
  COVAR_SAMP: plain('float float', FLOAT, 'covar_samp'),
  REGR_SLOPE: plain('float float', FLOAT, 'regr_slope'),
  REGR_INTERCEPT: plain('float float', FLOAT, 'regr_intercept'),
  REGR_AVGX: plain('float float', FLOAT, 'regr_avgx'),
  REGR_AVGY: plain('float float', FLOAT, 'regr_avgy'),
  REGR_COUNT: plain('float float', COUNT, 'regr_count'),
  REGR_R2: plain('float float', FLOAT, 'regr_r2'),
  REGR_SXX: plain('float float', FLOAT, 'regr_sxx'),
  REGR_SXY: plain('float float', FLOAT, 'regr_sxy'),
  REGR_SYY: plain('float float', FLOAT, 'regr_syy'),
  BOOLAND_AGG: plain('boolean', BOOLEAN, 'bool_and'),
  BOOLOR_AGG: plain('boolean', BOOLEAN, 'bool_or'),
  BOOLXOR_AGG: aggregate('boolean', (invocation, test) =>
    typed(`(${apply(invocation, 'sum', `CAST(${test.sql} AS INTEGER)`)} = 1)`, BOOLEAN),
  ),
  'BITAND_AGG BITANDAGG BIT_AND_AGG BIT_ANDAGG': plain('integer', INTEGER, 'bit_and'),
  'BITOR_AGG BITORAGG BIT_OR_AGG BIT_ORAGG': plain('integer', INTEGER, 'bit_or'),
  'BITXOR_AGG BITXORAGG BIT_XOR_AGG BIT_XORAGG': plain('integer', INTEGER, 'bit_xor'),
  'GROUPING GROUPING_ID': aggregate('any any...', (_, ...keys) =>
    typed(`grouping(${keys.map((key) => keyOf(key, 'equality')).join(', ')})`, COUNT),
  ),
  HASH_AGG: aggregate('any any...', (invocation, ...args) =>
    typed(`(coalesce(${apply(invocation, 'sum', hashOf(args))}, 0) % 9223372036854775807)`, HASH),
  ),
  LISTAGG: aggregate('any text?', listAgg, true),
  'ARRAY_AGG ARRAYAGG': aggregate('any', arrayAgg, true),
  ARRAY_UNIQUE_AGG: aggregate('any', (invocation, value) => arrayAgg(withDistinct(invocation, true), value)),
  ARRAY_UNION_AGG: aggregate('array', arrayUnion),
  'OBJECT_AGG OBJECTAGG': aggregate('text variant', objectAgg),
};
