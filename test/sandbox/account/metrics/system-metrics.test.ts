import { beforeAll, describe, expect, it } from 'vitest';
import { SYSTEM_METRICS } from '../../../../src/sandbox/account/metrics/system-metrics.js';
import { bareTypeName } from '../../../../src/sandbox/account/relation.js';
import { failure, runScript, scalar, useSandbox } from '../../../support/sandbox.js';

describe('system data metric functions', () => {
  const db = useSandbox();
  beforeAll(() =>
    runScript(
      db,
      String.raw`
      create table t (s varchar, mail varchar, n number(10, 1), f float, b boolean, seen timestamp_tz, day date);
      insert into t values
        ('a', 'a.b+c@example.co.uk', -1, 1, true, '2026-05-01 09:30:00 +00:00', '2026-04-27'),
        ('a', 'a..b@example.com', 0, 2, true, '2026-05-01 07:00:00 +00:00', '2026-05-02'),
        ('a', 'a@example', 4, 4, false, '2026-04-20 10:00:00 +00:00', '1970-01-01'),
        ('', null, 4, 8, null, null, null),
        ('  ', null, 100, null, null, null, null),
        ('\tN/a', null, null, null, null, null, null),
        (null, null, null, null, null, null, null),
        (null, null, null, null, null, null, null);
      create table wide as select iff(row_number() over (order by 1) = 1, 1000, mod(row_number() over (order by 1), 10)) as n
        from table(generator(rowcount => 100));`,
    ),
  );

  it.each([
    ['null_count', 's', 2],
    ['null_percent', 's', 25],
    ['not_null_count', 's', 6],
    ['blank_count', 's', 2],
    ['empty_string_count', 's', 1],
    ['all_space_count', 's', 1],
    ['null_keyword_count', 's', 1],
    ['untrimmed_string_count', 's', 1],
    ['contains_spaces_count', 's', 2],
    ['special_character_count', 's', 2],
    ['duplicate_count', 's', 2],
    ['duplicate_percent', 's', 50],
    ['unique_count', 's', 4],
    ['unique_percent', 's', 50],
    ['string_length_max', 's', 4],
    ['invalid_email_count', 'mail', 2],
    ['invalid_uuid_count', 'mail', 3],
    ['invalid_latitude_count', 'n', 1],
    ['negative_percent', 'n', 12.5],
    ['zero_count', 'n', 1],
    ['sum', 'n', 107],
    ['median', 'n', 4],
    ['outlier_iqr_count', 'n', 0],
    ['mae', 'n, f', 2],
    ['true_count', 'b', 2],
    ['false_count', 'b', 1],
    ['freshness', 'seen', 1800],
    ['rows_in_past_hour_count', 'seen', 1],
    ['rows_in_past_day_count', 'seen', 2],
    ['not_today_count', 'seen', 1],
    ['future_timestamp_count', 'day', 1],
    ['not_monday_count', 'day', 2],
    ['not_weekday_count', 'day', 1],
    ['unix_zero_count', 'day', 1],
  ])('%s(%s) is %s', (name, columns, value) => {
    expect(scalar(db, `select snowflake.core.${name}(select ${columns} from t)`)).toBe(value);
  });

  it('finds outliers once there are 100 values', () => {
    expect(scalar(db, 'select snowflake.core.outlier_iqr_count(select n from wide)')).toBe(1);
    expect(scalar(db, 'select snowflake.core.extreme_outlier_zscore_percent(select n from wide)')).toBe(1);
  });

  it('gives a number for every function that takes one column', () => {
    const { columns } = db.execute('select f, s, b, seen from t');
    const single = [...SYSTEM_METRICS.values()].filter(
      (metric) => metric.callable && !metric.takes && metric.arity[0] <= 1,
    );
    for (const { name, types } of single) {
      const column = columns.find(({ type }) => types.includes(bareTypeName(type)));
      expect(scalar(db, `select snowflake.core.${name}(select ${column.name} from t)`), name).toBeTypeOf('number');
    }
  });

  it('refuses the direct calls that Snowflake refuses', () => {
    expect(failure(db, 'select snowflake.core.row_count(select * from t)').message).toContain(
      'cannot be called directly',
    );
    expect(failure(db, 'select snowflake.core.duplicate_count(select s, n from t)').message).toContain(
      "'DUPLICATE_COUNT$V1': (ROW(",
    );
    expect(failure(db, 'select snowflake.core.blank_count(select n from t)').code).toBe('001044');
  });
});
