import { useSandbox } from '../../support/sandbox.js';
import { answers, errors, refusals } from './answers.js';

const db = useSandbox();

// The session is in America/Los_Angeles, and the clock stands just after 2026-05-01 10:00 UTC.
answers(db, [
  [
    "'Thu, 01 Jan 2026 04:01:07.123456789 PM'::TIMESTAMP, '04:01:07.123456789 PM'::TIME",
    '2026-01-01T16:01:07.123456',
    '16:01:07.123456',
  ],
  ["TO_TIMESTAMP('2026-01-02 03', 'YYYY-MM-DDHH24')", '2026-01-02T03:00:00.000'],
  ["TO_DATE('01/02/69', 'MM/DD/YY'), TO_DATE('01/02/70', 'MM/DD/YY')", '2069-01-02', '1970-01-02'],
  ["'Thu Jan 08 18:09:51 +0130 2026'::TIMESTAMP_TZ", '2026-01-08T18:09:51.000+01:30'],
  [
    "DATE '2026-04-01' + INTERVAL '3' DAYS, DATE '2026-04-01' + INTERVAL '3 days'",
    '2026-04-04T00:00:00.000',
    '2026-04-04',
  ],
  [
    'CURRENT_DATE, CURRENT_TIMESTAMP(0), CURRENT_TIME(0), DATE_TRUNC(second, SYSDATE())',
    '2026-05-01',
    '2026-05-01T03:00:00.000-07:00',
    '03:00:00',
    '2026-05-01T10:00:00.000',
  ],
  [
    "'2025-3-4'::DATE, '04-March-2025'::DATE, '3/4/2025'::DATE, '2025-03-04T23:00:00-08:00'::DATE, DATE '2025-03-04', DATE('86400')",
    ...Array(5).fill('2025-03-04'),
    '1970-01-02',
  ],
  [
    "TRY_TO_DATE('2025-02-30'), TRY_TO_DATE('2025/03/04'), TRY_TO_DATE('infinity'), TRY_TO_DATE(''), TRY_TO_TIMESTAMP('2025-01-01 24:00:00'), TRY_TO_TIME('25:00')",
    ...Array(6).fill(null),
  ],
  [
    "'2025-03-04 05:06'::TIMESTAMP, '2025-03-04 05:06:07.123456 +02:00'::TIMESTAMP_NTZ, '1700000000000'::TIMESTAMP, '5:06 PM'::TIME",
    '2025-03-04T05:06:00.000',
    '2025-03-04T05:06:07.123456',
    '2023-11-14T22:13:20.000',
    '17:06:00',
  ],
  [
    "s::TIMESTAMP_TZ, s::TIMESTAMP_LTZ, s::TIMESTAMP_NTZ FROM VALUES ('2025-01-01 12:00:00 -0330') v(s)",
    '2025-01-01T12:00:00.000-03:30',
    '2025-01-01T07:30:00.000-08:00',
    '2025-01-01T12:00:00.000',
  ],
  [
    "s::TIMESTAMP_TZ, z::TIMESTAMP_TZ, n::TIMESTAMP_TZ FROM VALUES ('2025-07-01 12:00', '2025-07-01T12:00:00Z', NULL::VARCHAR) v(s, z, n)",
    '2025-07-01T12:00:00.000-07:00',
    '2025-07-01T12:00:00.000+00:00',
    null,
  ],
  [
    "'2025-11-02 01:30:00'::TIMESTAMP_LTZ, '2025-03-09 02:30:00'::TIMESTAMP_LTZ",
    '2025-11-02T01:30:00.000-07:00',
    '2025-03-09T03:30:00.000-07:00',
  ],
  [
    'TO_TIMESTAMP_LTZ(1700000000123, 3), TO_TIMESTAMP_NTZ(86400), TO_TIMESTAMP(1500000000000000000, 9), TO_TIMESTAMP_LTZ(NULL, 3)',
    '2023-11-14T14:13:20.123-08:00',
    '1970-01-02T00:00:00.000',
    '2017-07-14T02:40:00.000',
    null,
  ],
  [
    "TO_DATE('04.03.2025', 'DD.MM.YYYY'), TO_DATE('20250304', 'yyyymmdd'), TRY_TO_DATE('2025-03-04', 'DD/MM/YYYY'), TO_TIME('0506', 'HH24MI')",
    '2025-03-04',
    '2025-03-04',
    null,
    '05:06:00',
  ],
  [
    "TO_TIMESTAMP_TZ('2025-03-04T05:06:07.123456789+01:00', 'YYYY-MM-DD\"T\"HH24:MI:SS.FFTZH:TZM')",
    '2025-03-04T05:06:07.123456+01:00',
  ],
  [
    "TO_CHAR(t, 'DY, DD MON YY HH12:MI AM'), TO_CHAR(t, 'MMMM \"at\" SS.FF2 100%'), t::VARCHAR FROM (SELECT '2025-03-04 17:06:07.891'::TIMESTAMP t)",
    'Tue, 04 Mar 25 05:06 PM',
    'March at 07.89 100%',
    '2025-03-04 17:06:07.891',
  ],
  [
    "'2025-03-04 17:00:00 +0530'::TIMESTAMP_TZ::VARCHAR, TO_CHAR('2025-01-01'::TIMESTAMP_LTZ, 'TZH:TZM')",
    '2025-03-04 17:00:00.000 +0530',
    '-08:00',
  ],
  [
    "'2025-01-01 12:00:00 +0100'::TIMESTAMP_TZ = '2025-01-01 11:00:00Z'::TIMESTAMP_TZ, '2025-01-01 00:00:00'::TIMESTAMP_NTZ = '2025-01-01 08:00:00Z'::TIMESTAMP_LTZ, DATE '2025-01-02' > '2025-01-01'",
    true,
    true,
    true,
  ],
  [
    "DATEADD(month, 1, '2024-01-31'::DATE), DATEADD('hour', 1, '2024-01-31'::DATE), DATEADD(qtr, -1, '2024-05-31'), TIMEADD(minute, 90, '23:00'::TIME), DATEADD(day, NULL, CURRENT_DATE)",
    '2024-02-29',
    '2024-01-31T01:00:00.000',
    '2024-02-29T00:00:00.000',
    '00:30:00',
    null,
  ],
  [
    "DATEADD(day, 1, t), DATEADD(hour, 24, t), DATEADD(day, 1, t::TIMESTAMP_TZ) FROM (SELECT '2025-03-08 12:00:00'::TIMESTAMP_LTZ t)",
    '2025-03-09T12:00:00.000-07:00',
    '2025-03-09T13:00:00.000-07:00',
    '2025-03-09T12:00:00.000-08:00',
  ],
  [
    "d + 1, 1 + d, d - 28, d - DATE '2025-01-01', d + INTERVAL '1 year, 2 days', d - INTERVAL '90 minutes' FROM (SELECT DATE '2025-02-28' d)",
    '2025-03-01',
    '2025-03-01',
    '2025-01-31',
    58,
    '2026-03-02',
    '2025-02-27T22:30:00.000',
  ],
  [
    "DATEDIFF(hour, '2025-01-01 09:59:59', '2025-01-01 10:00:00'), DATEDIFF(week, '2025-01-05', '2025-01-06'), DATEDIFF(week, '2025-01-06', '2025-01-12'), DATEDIFF(month, '2025-02-01', '2025-01-31'), DATEDIFF(quarter, '2025-03-31', '2025-04-01')",
    1,
    1,
    0,
    -1,
    1,
  ],
  [
    "DATEDIFF(hour, a, b), DATEDIFF(day, a, b) FROM (SELECT '2025-03-08 23:00:00'::TIMESTAMP_LTZ a, '2025-03-09 04:00:00'::TIMESTAMP_LTZ b)",
    4,
    1,
  ],
  [
    "DATE_TRUNC('week', DATE '2025-01-05'), DATE_TRUNC(month, '2025-03-20 10:00:00'::TIMESTAMP_LTZ), DATE_TRUNC(hour, '2025-01-01 10:45:00 +0530'::TIMESTAMP_TZ), TRUNC(DATE '2025-05-05', 'year')",
    '2024-12-30',
    '2025-03-01T00:00:00.000-08:00',
    '2025-01-01T10:00:00.000+05:30',
    '2025-01-01',
  ],
  [
    "YEAR(t), QUARTER(t), MONTH(t), DAY(t), DAYOFWEEK(t), DAYOFWEEKISO(t), DAYOFYEAR(t), WEEK(t), YEAROFWEEK(t), HOUR(t), MINUTE(t), SECOND(t), DAYNAME(t), MONTHNAME(t) FROM (SELECT '2023-01-01 04:05:06.7'::TIMESTAMP t)",
    2023,
    1,
    1,
    1,
    0,
    7,
    1,
    52,
    2022,
    4,
    5,
    6,
    'Sun',
    'Jan',
  ],
  [
    "DATE_PART(EPOCH_MILLISECOND, t), DATE_PART('epoch', t), EXTRACT(tzh FROM t), EXTRACT(nanosecond FROM t), HOUR(t) FROM (SELECT '1970-01-01 02:00:01.5 +0200'::TIMESTAMP_TZ t)",
    1500,
    1,
    2,
    500000000,
    2,
  ],
  [
    "LAST_DAY(DATE '2024-02-10'), LAST_DAY(DATE '2024-02-10', year), ADD_MONTHS(DATE '2024-02-29', 1), ADD_MONTHS(DATE '2024-01-30', 1), MONTHS_BETWEEN('2025-03-31', '2025-02-28'), MONTHS_BETWEEN('2025-03-01', '2025-02-15')",
    '2024-02-29',
    '2024-12-31',
    '2024-03-31',
    '2024-02-29',
    1,
    0.548387,
  ],
  [
    "CONVERT_TIMEZONE('Asia/Tokyo', 'UTC', '2025-01-01 09:00:00'), CONVERT_TIMEZONE('Asia/Kolkata', '2025-01-01 00:00:00'::TIMESTAMP_NTZ), CONVERT_TIMEZONE('UTC', NULL)",
    '2025-01-01T00:00:00.000',
    '2025-01-01T13:30:00.000+05:30',
    null,
  ],
  [
    "DATE_FROM_PARTS(2024, 14, 0), TIME_FROM_PARTS(1, 61, 0), TIMESTAMP_FROM_PARTS(2025, 1, 2, 3, 4, 5), TIMESTAMP_FROM_PARTS(DATE '2025-01-02', TIME '03:04:05')",
    '2025-01-31',
    '02:01:00',
    '2025-01-02T03:04:05.000',
    '2025-01-02T03:04:05.000',
  ],
  [
    "COUNT(DISTINCT t), MIN(t) < MAX(t), (SELECT COUNT(*) FROM (SELECT DISTINCT column1::TIMESTAMP_TZ FROM VALUES ('2025-01-01 01:00:00 +0100'), ('2025-01-01 00:00:00Z'))) FROM (SELECT column1::TIMESTAMP_TZ t FROM VALUES ('2025-01-01 01:00:00 +0100'), ('2025-01-01 00:00:00Z'))",
    1,
    false,
    1,
  ],
  [
    "YEAR(t), COUNT(*) FROM (SELECT column1::TIMESTAMP_TZ t FROM VALUES ('2025-06-01 01:00:00 +0100'), ('2025-06-01 00:00:00Z')) GROUP BY t",
    2025,
    2,
  ],
]);

errors(db, [
  ["SELECT '2025-02-30'::DATE", "Date '2025-02-30' is not recognized"],
  ["SELECT 'soon'::TIMESTAMP", "Timestamp 'soon' is not recognized"],
  ["SELECT TO_DATE('x', 'YYYY')", "Can't parse 'x' as date with format 'YYYY'"],
  ['SELECT DATEADD(fortnight, 1, CURRENT_DATE)', 'not a valid date/time component'],
  ['SELECT CURRENT_TIMESTAMP - 1', "Invalid argument types for function '-'"],
  ["SELECT CONVERT_TIMEZONE('Mars/Olympus', CURRENT_TIMESTAMP)", "Unknown timezone: 'Mars/Olympus'"],
  ['SELECT 5::DATE', 'invalid type'],
]);

refusals(db, [
  ["SELECT TO_CHAR(CURRENT_DATE, 'D MO')", "the date format 'D MO'"],
  ['SELECT DATEADD(nanosecond, 1, CURRENT_TIMESTAMP)', 'nanoseconds'],
]);
