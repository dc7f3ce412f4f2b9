-- The tables and queries of `bench/run growth`. Each starts with its name, and its size and the unit of that.
-- `{separator|text}` repeats the text as often as the size, with # counting from 1 and @ from 0.
-- `$` is the size, which for a table is the number of rows asked for. The rows for each key stay the same as that grows.

-- events: table
SELECT id, pmod(hash(id, 1), $ div 20) AS user_id, timestamp_seconds(1700000000 + pmod(hash(id, 2), 5000000)) AS ts,
  element_at(array('view', 'search', 'cart', 'buy', 'return'), 1 + pmod(hash(id, 3), 5)) AS kind,
  '/shop/page/' || pmod(hash(id, 4), $ div 100) AS page, nullif(pmod(hash(id, 5), 1000), 0) AS amount,
  element_at(array('Europe/Oslo', 'America/Lima', 'Asia/Tokyo'), 1 + pmod(hash(id, 6), 3)) AS tz
FROM range($);

-- orders: table
SELECT id, pmod(hash(id, 7), $ div 10) AS customer_id, pmod(hash(id, 8), $ div 50) AS product_id,
  DATE '2023-01-01' + pmod(hash(id, 9), 700) AS day, 1 + pmod(hash(id, 10), 100) AS quantity,
  CAST(pmod(hash(id, 11), 100000) / 100 AS DECIMAL(9, 2)) AS price, 'status ' || pmod(hash(id, 12), 6) AS status
FROM range($);

-- customers: table
SELECT id, 'customer number ' || id AS name, pmod(hash(id, 13), 20) AS region,
  DATE '2023-01-01' + pmod(hash(id, 14), 365) AS joined, nullif(pmod(hash(id, 15), $ div 10), 0) AS referrer
FROM range($ div 10);

-- products: table
SELECT id, 'product number ' || id AS name, 'category ' || id % 30 AS category FROM range($ div 50);

-- prices: table
SELECT id div 10 AS product_id, DATE '2023-01-01' + int(id % 10 * 70) AS valid_from,
  DATE '2023-01-01' + int(id % 10 * 70 + 70) AS valid_to, pmod(hash(id, 16), 500) AS list_price
FROM range($ div 5);

-- One construct at a time

-- columns: 20 columns
SELECT {, |quantity * # + id AS c#} FROM orders;

-- terms: 20 terms
SELECT { + |quantity % #} FROM orders;

-- conjuncts: 20 conditions
SELECT id FROM orders WHERE { AND |quantity + # <> product_id};

-- in-integers: 1000 values
SELECT id FROM orders WHERE id IN ({, |#7});

-- in-strings: 500 values
SELECT id FROM events WHERE page IN ({, |'/shop/page/#7'});

-- in-tuples: 200 tuples
SELECT id FROM orders WHERE (product_id, quantity) IN ({, |(#, 7)});

-- or-equalities: 200 terms
SELECT id FROM orders WHERE { OR |customer_id = #3};

-- or-ranges: 20 ranges
SELECT id FROM orders WHERE { OR |customer_id BETWEEN #00 AND #09};

-- or-likes: 20 patterns
SELECT id FROM events WHERE { OR |page LIKE '%/#9%'};

-- case-branches: 30 branches
SELECT CASE {  |WHEN amount < # THEN 'under #'} ELSE 'large' END FROM events;

-- coalesce: 20 arguments
SELECT coalesce({, |CASE WHEN amount = # THEN id END}) FROM events;

-- concat: 10 parts
SELECT concat_ws(',', {, |quantity + #}) FROM orders;

-- zones: 2 calls
SELECT {, |from_utc_timestamp(ts + INTERVAL # HOURS, tz)} FROM events;

-- sums: 10 sums
SELECT product_id, {, |sum(quantity + #)} FROM orders GROUP BY product_id;

-- aggregates: 10 aggregates
SELECT customer_id, {, |max(id % #1)} FROM orders GROUP BY customer_id;

-- distinct-counts: 5 aggregates
SELECT {, |count(DISTINCT customer_id % #1)} FROM orders;

-- grouped-distinct-counts: 5 aggregates
SELECT product_id, sum(price), {, |count(DISTINCT customer_id % #1)} FROM orders GROUP BY product_id;

-- percentiles: 5 fractions
SELECT status, {, |percentile(price, # / ($ + 1))} FROM orders GROUP BY status;

-- medians: 2 columns
SELECT status, {, |median(id % #001)} FROM orders GROUP BY status;

-- group-keys: 4 keys
SELECT {, |customer_id % #1}, count(*) FROM orders GROUP BY ALL;

-- grouping-sets: 3 sets
SELECT count(*), sum(price) FROM orders GROUP BY GROUPING SETS ({, |(status, customer_id % #1)});

-- sort-keys: 3 keys
SELECT id FROM orders ORDER BY {, |customer_id % #1}, id LIMIT 100 OFFSET 20000;

-- limit: 1000 rows
SELECT * FROM orders ORDER BY price, id LIMIT $;

-- window-functions: 5 functions
SELECT {, |lag(amount, #) OVER (PARTITION BY user_id ORDER BY ts, id)} FROM events;

-- windows: 2 windows
SELECT {, |rank() OVER (PARTITION BY user_id % #1 ORDER BY ts)} FROM events;

-- frame-width: 100 rows in a frame
SELECT max(amount) OVER (ORDER BY id ROWS $ PRECEDING), stddev(amount) OVER (ORDER BY id ROWS $ PRECEDING) FROM events;

-- star-joins: 3 joins
SELECT o.id, { + |c#.region} FROM orders o { |JOIN customers c# ON c#.id = o.customer_id};

-- left-joins: 3 joins
SELECT c0.id, c$.name FROM customers c0 { |LEFT JOIN customers c# ON c#.id = c@.referrer};

-- join-keys: 2 keys
SELECT a.id FROM orders a JOIN orders b ON a.id = b.id AND { AND |a.quantity % #1 = b.quantity % #1};

-- union-all: 10 branches
{ UNION ALL |SELECT id, price FROM orders WHERE product_id = #};

-- union: 5 branches
{ UNION |SELECT customer_id FROM orders WHERE quantity = #};

-- except: 3 branches
SELECT id FROM customers { |EXCEPT SELECT customer_id FROM orders WHERE product_id = #};

-- values: 300 rows of constants
SELECT o.id, v.label FROM orders o JOIN (VALUES {, |(#, 'label #')}) v(id, label) ON v.id = o.customer_id;

-- scalar-subqueries: 5 subqueries
SELECT {, |(SELECT sum(price) FROM orders WHERE quantity = #)};

-- correlated-subqueries: 3 subqueries
SELECT id, {, |(SELECT count(*) FROM orders o WHERE o.customer_id = c.id AND quantity > #)} FROM customers c;

-- exists: 3 subqueries
SELECT id FROM customers c WHERE { AND |EXISTS (SELECT 1 FROM orders o WHERE o.customer_id = c.id AND quantity > #)};

-- nested-exists: 2 levels
SELECT id FROM customers c0 WHERE { |EXISTS (SELECT 1 FROM customers c# WHERE c#.id = c@.referrer AND c#.region <= c0.region AND} true {|)};

-- explode: 5 elements
SELECT id, explode(array({, |quantity + #})) FROM orders;

-- What analysts and services send

-- sessions: 2 measures
WITH gaps AS (
  SELECT *, CASE WHEN unix_seconds(ts) - unix_seconds(lag(ts) OVER (PARTITION BY user_id ORDER BY ts, id)) < 86400 THEN 0 ELSE 1 END AS starts FROM events),
numbered AS (SELECT *, sum(starts) OVER (PARTITION BY user_id ORDER BY ts, id) AS visit FROM gaps)
SELECT user_id, visit, min(ts), max(ts), {, |count_if(amount > #0)} FROM numbered GROUP BY user_id, visit;

-- funnel: 2 steps
WITH s0 AS (SELECT user_id, min(ts) AS ts FROM events GROUP BY user_id),
{, |s# AS (SELECT e.user_id, min(e.ts) AS ts FROM events e JOIN s@ p ON e.user_id = p.user_id AND e.ts > p.ts GROUP BY e.user_id)}
{ UNION ALL |SELECT # AS step, count(*) FROM s#};

-- cohorts: 4 months
SELECT trunc(joined, 'month'), count(DISTINCT c.id), {, |count(DISTINCT CASE WHEN datediff(day, joined) div 15 = # THEN c.id END)}
FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY 1;

-- retention: 2 periods
WITH active AS (SELECT DISTINCT user_id, to_date(ts) AS day FROM events)
SELECT a.day, count(*), {, |count(b#.user_id)} FROM active a
{ |LEFT JOIN active b# ON b#.user_id = a.user_id AND b#.day = a.day + #} GROUP BY a.day;

-- rolling-active-users: 3 days
SELECT d.day, count(DISTINCT user_id) FROM (SELECT DISTINCT to_date(ts) AS day FROM events) d
JOIN events e ON to_date(e.ts) BETWEEN d.day - $ AND d.day GROUP BY d.day;

-- top-per-group: 3 rows kept
SELECT * FROM (SELECT *, row_number() OVER (PARTITION BY product_id ORDER BY price DESC, id) AS n FROM orders) WHERE n <= $;

-- latest-row: 4 columns
SELECT * FROM (SELECT user_id, {, |amount + # AS c#}, row_number() OVER (PARTITION BY user_id, kind ORDER BY ts DESC) AS n FROM events) WHERE n = 1;

-- duplicates: rows
SELECT * FROM events WHERE (user_id, page) IN (SELECT user_id, page FROM events GROUP BY user_id, page HAVING count(*) > 1);

-- running-totals: 3 totals
SELECT id, {, |sum(price * #) OVER (PARTITION BY customer_id ORDER BY day, id)} FROM orders;

-- moving-average: 7 days
SELECT id, avg(price) OVER (PARTITION BY status ORDER BY day RANGE BETWEEN $ PRECEDING AND CURRENT ROW) FROM orders;

-- gaps-and-islands: rows
SELECT user_id, min(day), count(*) FROM (
  SELECT user_id, day, day - int(row_number() OVER (PARTITION BY user_id ORDER BY day)) AS island
  FROM (SELECT DISTINCT user_id, to_date(ts) AS day FROM events)) GROUP BY user_id, island;

-- fill-forward: 2 columns
SELECT id, {, |last(CASE WHEN amount % 50 = # THEN page END, true) OVER (PARTITION BY kind ORDER BY ts, id)} FROM events;

-- share-of-total: 2 measures
SELECT product_id, {, |sum(id % #1) / sum(sum(id % #1)) OVER ()} FROM orders GROUP BY product_id;

-- scores: 2 scores
SELECT customer_id, {, |ntile(5) OVER (ORDER BY sum(id % #1), customer_id)} FROM orders GROUP BY customer_id;

-- pivot-by-case: 20 columns
SELECT customer_id, {, |sum(CASE WHEN quantity = # THEN price ELSE 0 END)} FROM orders GROUP BY customer_id;

-- attributes-by-joins: 3 attributes
SELECT c.id, {, |a#.price} FROM customers c { |LEFT JOIN orders a# ON a#.id = c.id * 10 + # AND a#.quantity > 5};

-- code-to-label: 50 codes
SELECT CASE amount {  |WHEN # THEN 'label #'} END AS label, count(*) FROM events GROUP BY 1;

-- orm-composite-keys: 100 keys
SELECT * FROM orders WHERE { OR |(customer_id = # AND status = 'status 3' AND day = '2023-03-01')};

-- orm-exclusions: 100 values
SELECT * FROM orders WHERE { AND |customer_id <> #};

-- orm-chunked-in: 10 lists
SELECT * FROM orders WHERE { OR |id IN (#01, #12, #23, #34, #45, #56, #67, #78, #89, #90)};

-- keyset-page: 10 rows in a page
SELECT * FROM orders WHERE day > '2023-06-01' OR (day = '2023-06-01' AND id > 500) ORDER BY day, id LIMIT $;

-- view-stack: 10 views
WITH v0 AS (SELECT id, quantity AS q, status FROM orders),
{, |v# AS (SELECT id, q + 1 AS q, status FROM v@ WHERE id <> #)}
SELECT status, sum(q) FROM v$ GROUP BY status;

-- added-columns: 10 steps
WITH v0 AS (SELECT id, quantity AS c0 FROM orders), {, |v# AS (SELECT *, c@ + id AS c# FROM v@)} SELECT * FROM v$;

-- joined-summaries: 3 summaries
WITH {, |s# AS (SELECT customer_id, sum(price) AS total# FROM orders WHERE quantity > # GROUP BY customer_id)}
SELECT * FROM (SELECT id AS customer_id FROM customers) { |LEFT JOIN s# USING (customer_id)};

-- reused-summary: 3 uses
WITH totals AS (SELECT customer_id, quantity, sum(price) AS total FROM orders GROUP BY customer_id, quantity)
{ UNION ALL |SELECT max(total) FROM totals WHERE quantity = #};

-- correlated-top-1: 1 subquery
SELECT id, {, |(SELECT price * # FROM orders o WHERE o.customer_id = c.id ORDER BY day DESC, o.id LIMIT 1)} FROM customers c;

-- lateral-top: 2 rows kept
SELECT c.name, l.* FROM customers c, LATERAL (SELECT price FROM orders o WHERE o.customer_id = c.id AND day > joined ORDER BY day LIMIT $) l;

-- above-own-average: rows
SELECT id FROM orders o WHERE price > (SELECT avg(price) FROM orders p WHERE p.product_id = o.product_id);

-- previous-by-subquery: rows
SELECT id, (SELECT max(ts) FROM events p WHERE p.user_id = e.user_id AND p.ts < e.ts) FROM events e;

-- latest-by-not-exists: rows
SELECT id FROM orders o WHERE NOT EXISTS (SELECT 1 FROM orders p WHERE p.customer_id = o.customer_id AND p.day > o.day);

-- not-in: 2 subqueries
SELECT id FROM customers WHERE { AND |referrer NOT IN (SELECT nullif(customer_id, -1) FROM orders WHERE quantity = #)};

-- not-in-pairs: rows
SELECT id FROM events WHERE (user_id, kind) NOT IN (SELECT user_id, kind FROM events WHERE amount < 100);

-- exists-or-exists: 2 subqueries
SELECT id FROM customers c WHERE { OR |EXISTS (SELECT 1 FROM orders o WHERE o.customer_id = c.id AND quantity = #)};

-- bought-together: rows
SELECT a.product_id, b.product_id AS other, count(*) FROM orders a JOIN orders b ON a.customer_id = b.customer_id AND a.product_id < b.product_id GROUP BY 1, 2;

-- year-on-year: rows
WITH monthly AS (SELECT product_id, year(day) AS y, month(day) AS m, sum(price) AS total FROM orders GROUP BY ALL)
SELECT a.*, b.total AS earlier FROM monthly a LEFT JOIN monthly b ON a.product_id = b.product_id AND a.y = b.y + 1 AND a.m = b.m;

-- reconciliation: 3 columns
SELECT a.id FROM orders a FULL JOIN (SELECT * FROM orders WHERE quantity > 1) b ON a.id = b.id
WHERE { OR |a.quantity + # IS DISTINCT FROM b.quantity + #};

-- column-profile: 3 columns
SELECT {, |count(id % #1), min(id % #1), avg(id % #1), count(DISTINCT id % #1)} FROM orders;

-- paths: rows
SELECT path, count(*) FROM (SELECT array_join(collect_list(kind), '>') AS path FROM (SELECT * FROM events ORDER BY ts) GROUP BY user_id) GROUP BY path;

-- sales-report: rows
SELECT region, category, p.name, sum(price), count(DISTINCT customer_id) FROM orders o JOIN customers c ON c.id = o.customer_id
JOIN products p ON p.id = o.product_id GROUP BY ROLLUP (region, category, p.name);

-- price-in-force: rows
SELECT o.id, list_price FROM orders o JOIN prices p ON p.product_id = o.product_id AND day >= valid_from AND day < valid_to;

-- rank-by-subquery: rows
SELECT id, 1 + (SELECT count(*) FROM orders p WHERE p.price > o.price) FROM orders o;

-- balance-by-self-join: 2 measures
SELECT a.id, {, |sum(b.quantity % #1)} FROM orders a JOIN orders b ON a.status = b.status AND b.id <= a.id GROUP BY a.id;

-- previous-of-a-kind: rows
SELECT id, (SELECT max(ts) FROM events p WHERE p.kind = e.kind AND p.ts < e.ts) FROM events e;

-- latest-of-a-kind: rows
SELECT id, (SELECT page FROM events p WHERE p.kind = e.kind AND p.ts < e.ts ORDER BY p.ts DESC, p.id LIMIT 1) FROM events e;

-- any-later-of-a-kind: rows
SELECT id FROM events e WHERE NOT EXISTS (SELECT 1 FROM events p WHERE p.kind = e.kind AND p.ts > e.ts AND p.amount > e.amount);

-- address-ranges: 1 lookup
WITH ranges AS (SELECT id, id * 10 AS low, id * 10 + 9 AS high FROM customers)
SELECT o.id, {, |r#.id} FROM orders o { |LEFT JOIN ranges r# ON o.customer_id * # BETWEEN r#.low AND r#.high};

-- band: 2 rows each way
SELECT a.id, b.id FROM orders a JOIN customers b ON a.id BETWEEN b.id * 10 - $ AND b.id * 10 + $;

-- overlapping-stays: rows
WITH stays AS (SELECT id, status, id * 3 AS since, id * 3 + quantity AS until FROM orders)
SELECT a.id, b.id FROM stays a JOIN stays b ON a.status = b.status AND a.since < b.until AND b.since < a.until;

-- either-key: 2 alternatives
SELECT o.id, c.name FROM orders o JOIN customers c ON { OR |o.id + # = c.id * 10};

-- as-of: 1 join
SELECT e.id, {, |p#.page} FROM events e { |ASOF LEFT JOIN events p# ON p#.kind = e.kind AND e.ts > p#.ts AND p#.amount > #};
