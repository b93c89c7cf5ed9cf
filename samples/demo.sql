-- What `npm run demo` rehearses, once the generated SQL is deployed to the sandbox and the sample files are loaded.

-- The data is good: the hourly alert records the passes, and tells nobody.
!advance 1 hour

-- A bad load: order 1 again, and an order with a negative price for a customer who does not exist.
INSERT INTO ORDERS (O_ORDERKEY, O_CUSTKEY, O_ORDERSTATUS, O_TOTALPRICE, O_ORDERDATE, O_CLERK, O_COMMENT) VALUES
  (1, 37, 'O', 131251.81, '1996-01-02', 'Clerk#000000951', 'bad load'),
  (9001, 999, 'O', -42.00, '1998-08-02', 'Clerk#000000007', 'bad load');

-- The alert fires, and the steward gets one e-mail.
!advance 1 hour

-- Nothing is new, so nobody is told twice.
!advance 1 hour

-- The steward looks at the rows, and mends them.
CALL DQ.FAILING_ROWS('ORDERS', 'O_TOTALPRICE.greaterThan');
DELETE FROM ORDERS WHERE O_COMMENT = 'bad load';

-- One e-mail says that the table has recovered.
!advance 1 hour

-- The alert is quiet again, and the incidents are on record.
!advance 2 hours
SELECT TO_CHAR(CONVERT_TIMEZONE('UTC', SCHEDULED_TIME), 'HH24:MI') AS AT_UTC, STATE
FROM TABLE(INFORMATION_SCHEMA.ALERT_HISTORY()) WHERE STATE <> 'SCHEDULED' ORDER BY SCHEDULED_TIME;
SELECT RULE_NAME, SEVERITY, STATE FROM DQ.DQ_INCIDENTS ORDER BY RULE_NAME;

-- A pipeline lands, cleanses, gates and publishes payments each morning. Run it now: one payment is set aside.
EXECUTE TASK DQ.LOAD_PAYMENTS;
SELECT PAYMENT_ID, CURRENCY, AMOUNT, SEGMENT FROM PAYMENTS ORDER BY PAYMENT_ID;
SELECT PAYMENT_ID, ARRAY_TO_STRING(FAILED_RULES, ', ') AS FAILED_RULES FROM PAYMENTS_REJECTED;

-- An unknown currency shuts the gate. Nothing is published, and one e-mail says why.
!advance 10 minutes
INSERT INTO PAYMENTS_INBOX VALUES (5, 37, 'XXX', 10.00, '2026-05-01 15:00:00');
EXECUTE TASK DQ.LOAD_PAYMENTS;

-- The provider sends a correction, and the gate opens.
!advance 10 minutes
INSERT INTO PAYMENTS_INBOX VALUES (5, 37, 'EUR', 10.00, '2026-05-01 15:30:00');
EXECUTE TASK DQ.LOAD_PAYMENTS;
SELECT STATUS, ARRAY_TO_STRING(BLOCKED_STEPS, ', ') AS BLOCKED_STEPS FROM DQ.DQ_PIPELINE_RUNS ORDER BY STARTED_AT;
