-- A week with a few things going wrong, for a report that has a history. docs/report.png shows it.

-- The hourly watchdog would take most of this rehearsal's time.
ALTER TASK DQ.DQ_WATCHDOG SUSPEND;
!advance 24 hours

-- A negative price, mended the same afternoon.
UPDATE ORDERS SET O_TOTALPRICE = -O_TOTALPRICE WHERE O_ORDERKEY = 7;
!advance 5 hours
UPDATE ORDERS SET O_TOTALPRICE = ABS(O_TOTALPRICE);
!advance 24 hours

-- A segment that nobody announced, for a day.
UPDATE CUSTOMER SET C_MKTSEGMENT = 'TOYS' WHERE C_CUSTKEY <= 4;
!advance 24 hours
UPDATE CUSTOMER SET C_MKTSEGMENT = 'HOUSEHOLD' WHERE C_MKTSEGMENT = 'TOYS';
!advance 48 hours

-- More customers are overdrawn than usual, and their steward is looking into it.
UPDATE CUSTOMER SET C_ACCTBAL = -10 WHERE C_CUSTKEY <= 9;
!advance 16 hours
CALL DQ.ACKNOWLEDGE_INCIDENT('CUSTOMER:C_ACCTBAL.between');
!advance 2 hours

-- A bad load, not yet mended.
INSERT INTO ORDERS (O_ORDERKEY, O_CUSTKEY, O_ORDERSTATUS, O_TOTALPRICE, O_ORDERDATE, O_CLERK) VALUES
  (1, 37, 'O', 131251.81, '1996-01-02', 'Clerk#000000951'),
  (9001, 999, 'O', 42.00, '1998-08-02', 'Clerk#000000007');
!advance 7 hours
CALL DQ.PROFILE_TABLE('ORDERS');
CALL DQ.PROFILE_TABLE('CUSTOMER');
