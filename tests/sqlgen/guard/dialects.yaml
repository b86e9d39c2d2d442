# Under each key, `all` is for every dialect.

# Each gives the same rows through the guard as it does on its own.
allowed:
  all:
    - WITH a AS (SELECT 'drop') SELECT * FROM a
    - SELECT name, '100%' AS share FROM products WHERE name LIKE '%o%' AND id % 2 = 0 ORDER BY 1
    - SELECT * FROM regions ORDER BY 1
    - SELECT * FROM tags t JOIN product_tags p ON p.tag_id = t.id ORDER BY product_id, tag_id
    - SELECT t.*, Product_Id FROM tags t JOIN product_tags ON tag_id = id ORDER BY 3, 1
    - SELECT COUNT(*) FROM tags NATURAL JOIN regions
    - WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3) SELECT SUM(i) FROM n
    - SELECT channel, ROUND(AVG(id), 1), RANK() OVER (ORDER BY SUM(total)) FROM orders GROUP BY channel HAVING COUNT(*) > 1 ORDER BY 1
    - SELECT UPPER(TRIM(name)), CAST(price AS DECIMAL(9, 2)), COALESCE(category, '') FROM products ORDER BY id
    - SELECT id FROM orders o WHERE EXISTS (SELECT * FROM payments WHERE order_id = o.id) ORDER BY id
  duckdb:
    - SELECT strftime(ordered_at, '%Y-%m') AS month, median(total) FROM orders GROUP BY ALL ORDER BY month
    - SELECT * EXCLUDE (name) FROM tags QUALIFY row_number() OVER (ORDER BY id) = 1
    - SELECT date_diff('day', signed_up, DATE '2024-04-01'), year(signed_up), dayofweek(signed_up) FROM customers ORDER BY id
  postgres:
    - SELECT to_char(date_trunc('month', ordered_at), 'YYYY-MM'), COUNT(*) FILTER (WHERE total > 50) FROM orders GROUP BY 1 ORDER BY 1
    - SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY total), string_agg(status, ',' ORDER BY id) FROM ORDERS
    - SELECT DISTINCT ON (channel) channel, (ordered_at + INTERVAL '1 day')::date FROM orders ORDER BY channel, id
  mysql:
    - SELECT DATE_FORMAT(ordered_at, '%Y-%m'), GROUP_CONCAT(id ORDER BY id), IF(SUM(`TOTAL`) > 99, 'y', 'n') FROM orders GROUP BY 1
    - SELECT YEAR(signed_up), DATEDIFF('2024-04-01', signed_up), DATE_SUB(signed_up, INTERVAL 1 MONTH) FROM customers ORDER BY id

# Each with what its refusal says.
refused:
  all:
    "SELECT 1; DROP TABLE orders": more than one statement
    "WITH d AS (DELETE FROM orders RETURNING *) SELECT * FROM d": Only a SELECT
    "SELECT * INTO u FROM orders": Only a SELECT
    "ATTACH 'other.db' AS other": Only a SELECT
    "SELECT * FROM orders FOR UPDATE": Only a SELECT
    "SELECT * FROM information_schema.tables": no database before it
    "SELECT * FROM other.orders": no database before it
    "SELECT other.orders.id FROM orders": no database before it
    "SELECT * FROM generate_series(1, 9)": as a table
    "SELECT made_up(id) FROM orders": (?i)made_up
    "SELECT other.lower(name) FROM tags": its own name
    "SELECT churn FROM orders": churn
    "SELECT o.churn FROM orders o": churn
    "SELECT o FROM orders o": whole row|no such column|none of the query
    "SELECT MAX(o.*) FROM orders o": whole row
  duckdb:
    "SELECT * FROM read_csv('notes.csv')": as a table
    "SELECT * FROM 'notes.csv'": no table
    "SELECT * FROM orders, UNNEST([1, 2])": as a table
    "SELECT * FROM duckdb_tables": no table
    "WITH RECURSIVE duckdb_tables AS (SELECT * FROM duckdb_tables) SELECT * FROM duckdb_tables": no table
    "SELECT current_setting('threads')": not allowed
    "SELECT getvariable('x')": not allowed
    "SELECT sleep_ms(1)": not allowed
    "SELECT repeat('x', 1000)": not allowed
    "SELECT COLUMNS('.*') FROM orders": its own name
    "SELECT #1 FROM orders": its own name
    "SELECT * FROM (SUMMARIZE orders)": its own name
    "SELECT $1": parameter
    "FROM orders": Only a SELECT
    "COPY orders TO 'out.csv'": Only a SELECT
  postgres:
    "SELECT pg_sleep(1)": not allowed
    'SELECT "pg_sleep"(1)': not allowed
    "WITH pg_sleep(n) AS (SELECT 1) SELECT pg_sleep(n) FROM pg_sleep": not allowed
    "SELECT pg_read_file('notes.txt')": not allowed
    "SELECT set_config('TimeZone', 'UTC', true)": not allowed
    "SELECT query_to_xml('SELECT 1', true, true, '')": not allowed
    "SELECT nextval('ids')": not allowed
    "SELECT version()": not allowed
    "SELECT row_to_json(o) FROM orders o": not allowed
    "SELECT * FROM pg_class": no table
    "WITH pg_class AS (SELECT * FROM pg_class) SELECT * FROM pg_class": no table
    "WITH a AS (SELECT * FROM pg_class), pg_class AS (SELECT 1) SELECT * FROM a": no table
    'WITH "PG_CLASS" AS (SELECT 1) SELECT * FROM PG_CLASS': no table
    "SELECT * FROM orders, LATERAL pg_ls_dir('.')": as a table
    "SELECT * FROM orders FOR KEY SHARE": Only a SELECT
    "SELECT 1259::regclass": system types
    "SELECT id FROM orders WHERE ordered_at BETWEEN SYMMETRIC '2024-03-31' AND '2024-03-01'": the day after
    "SELECT CURRENT_USER": variables
    "SELECT $1": parameter
  mysql:
    'SELECT "channel" FROM orders': backticks
    "SELECT SLEEP(1)": not allowed
    "SELECT BENCHMARK(9, 1)": not allowed
    "SELECT LOAD_FILE('notes.txt')": not allowed
    "SELECT GET_LOCK('a', 1)": not allowed
    "SELECT DATABASE()": variables
    "SELECT @@version": variables
    "SELECT @n := 1": variables
    "SELECT @n": parameter
    "SELECT id INTO @n FROM orders": Only a SELECT
    "SELECT * FROM orders INTO OUTFILE 'out.txt'": syntax error|Only a SELECT
    "SELECT * FROM orders LOCK IN SHARE MODE": Only a SELECT
    "SELECT /*+ MAX_EXECUTION_TIME(0) */ 1": Hints
    "SELECT * FROM ORDERS": no table
