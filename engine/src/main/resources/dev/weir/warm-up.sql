-- What `Weir.warmUp` runs: a table of each common type and form of storage, and each operator on the common kinds of key.
-- `:rows` is the size of the largest table.

CREATE TEMP VIEW lines AS
SELECT id, id DIV 4 + 1 AS basket, pmod(hash(id, 1), :rows DIV 10) + 1 AS item, CAST(pmod(hash(id, 2), 500) + 1 AS INT) AS shop,
  CAST(nullif(pmod(hash(id, 3), :rows DIV 2), 7) AS INT) AS buyer, xxhash64(pmod(hash(id, 4), :rows DIV 3)) AS visitor,
  CAST(pmod(hash(id, 5), 50) + 1 AS INT) AS units, CAST(pmod(hash(id, 6), 2000) AS SMALLINT) AS width, CAST(pmod(hash(id, 7), 9) DIV 8 AS SMALLINT) AS flag,
  CAST(pmod(hash(id, 8), 9000000) / 100 AS DECIMAL(15, 2)) AS price, CAST(pmod(hash(id, 9), 11) / 100 AS DECIMAL(15, 2)) AS cut,
  CAST(nullif(pmod(hash(id, 10), 20000), 3) / 100 AS DECIMAL(7, 2)) AS fee, hash(id, 11) / 1e6 AS score,
  DATE '2020-01-01' + pmod(hash(id, 12), 2000) AS sent, DATE '2020-01-01' + pmod(hash(id, 13), 2000) AS due,
  timestamp_seconds(1700000000 + 7 * id + pmod(hash(id, 14), 900)) AS logged,
  'S' || pmod(hash(id, 15), 3) AS state, 'by way of route ' || pmod(hash(id, 16), 7) AS route,
  CASE WHEN pmod(hash(id, 17), 4) = 0 THEN 'word ' || pmod(hash(id, 18), 50000) ELSE '' END AS word,
  'https://host' || pmod(hash(id, 19), 99) || '.example.com/page/' || pmod(hash(id, 20), :rows DIV 4) AS url
FROM range(:rows);

CREATE TEMP VIEW baskets AS
SELECT id + 1 AS basket, pmod(hash(id, 1), :rows DIV 40) + 1 AS customer, DATE '2020-01-01' + pmod(hash(id, 2), 2000) AS opened,
  CAST(pmod(hash(id, 3), 5) AS INT) AS urgency, 'grade ' || pmod(hash(id, 4), 5) AS grade, CAST(pmod(hash(id, 5), 50000000) / 100 AS DECIMAL(15, 2)) AS total,
  'a remark on ' || pmod(hash(id, 6), 1000) || ' things and ' || hash(id, 7) AS remark
FROM range(:rows DIV 4);

CREATE TEMP VIEW items AS
SELECT id + 1 AS item, 'the item called ' || hash(id, 1) AS title, 'brand ' || pmod(hash(id, 2), 25) AS brand, 'a kind of item, number ' || pmod(hash(id, 3), 150) AS kind,
  CAST(pmod(hash(id, 4), 50) AS INT) AS size, CAST(pmod(hash(id, 5), 20000) / 100 AS DECIMAL(7, 2)) AS cost
FROM range(:rows DIV 10);

CREATE TEMP VIEW shops AS
SELECT CAST(id + 1 AS INT) AS shop, 'shop ' || id AS name, id % 25 AS land, 'land ' || id % 25 AS land_name, CAST(2000 + id % 5 AS INT) AS founded FROM range(500);

-- The queries.

SELECT count(*), min(sent), max(id) FROM lines;
SELECT count(*), sum(width), avg(units), sum(price), avg(score), min(due), max(price), count(buyer) FROM lines WHERE flag <> 0 OR id > 5;
SELECT sum(price * cut) FROM lines WHERE sent >= DATE '2021-01-01' AND sent < DATE '2021-01-01' + INTERVAL 1 YEAR AND cut BETWEEN 0.04 AND 0.06 AND units < 24;
SELECT count(*), sum(width + 1), sum(units * 2), avg(visitor / 1e3) FROM lines WHERE flag = 0 AND width >= 500 AND shop IN (1, 4, 9) AND visitor <> 5;
SELECT state, route, sum(units), sum(price), sum(price * (1 - cut)), sum(price * (1 - cut) * (1 + cut)), avg(cut), count(*) FROM lines
WHERE sent <= DATE '2025-01-01' GROUP BY state, route ORDER BY state, route;
SELECT shop, count(*) AS n, sum(fee), avg(width), min(score), max(sent) FROM lines GROUP BY shop HAVING count(*) > 1 ORDER BY n DESC, shop LIMIT 10;
SELECT visitor, count(*) AS n FROM lines GROUP BY visitor ORDER BY n DESC, visitor LIMIT 10;
SELECT basket, sum(cut) AS s FROM lines GROUP BY basket HAVING sum(cut) > 0.35 ORDER BY s DESC LIMIT 100;
SELECT buyer, sum(fee) AS s, count(fee) FROM lines GROUP BY buyer ORDER BY s LIMIT 10;
SELECT item, basket, sum(price) AS s, avg(width) FROM lines GROUP BY item, basket ORDER BY s DESC LIMIT 10;
SELECT url, count(*) AS n FROM lines GROUP BY url ORDER BY n DESC, url LIMIT 10;
SELECT word, min(url), count(DISTINCT visitor) AS n FROM lines WHERE word <> '' GROUP BY word ORDER BY n DESC, word LIMIT 10;
SELECT visitor, minute(logged), word, count(*) AS n FROM lines GROUP BY 1, 2, 3 ORDER BY n DESC LIMIT 10;
SELECT shop, count(DISTINCT visitor) AS n FROM lines GROUP BY shop ORDER BY n DESC LIMIT 10;
SELECT count(DISTINCT visitor) FROM lines;
SELECT count(DISTINCT word), count(DISTINCT fee), count(DISTINCT shop) FROM lines;
SELECT width, flag, count(*) AS n FROM lines GROUP BY width, flag ORDER BY n DESC LIMIT 10;
SELECT date_trunc('hour', logged) AS hour, count(*) FROM lines GROUP BY 1 ORDER BY 1 LIMIT 10 OFFSET 5;
SELECT split_part(url, '/', 3) AS host, avg(length(url)), count(*) AS n FROM lines GROUP BY host ORDER BY n DESC LIMIT 10;
SELECT id, url, word FROM lines WHERE url LIKE '%/777%' AND route NOT LIKE 'x%' ORDER BY logged, id LIMIT 10;
SELECT word FROM lines WHERE word <> '' ORDER BY word LIMIT 10;
SELECT route, sum(CASE WHEN grade = 'grade 1' OR grade = 'grade 2' THEN 1 ELSE 0 END), sum(CASE WHEN state = 'S1' THEN price * (1 - cut) ELSE 0 END)
FROM baskets JOIN lines USING (basket) WHERE route IN ('by way of route 1', 'by way of route 4') AND sent < due GROUP BY route ORDER BY route;
SELECT l.basket, sum(price * (1 - cut)) AS s, opened, urgency FROM baskets b, lines l
WHERE l.basket = b.basket AND grade = 'grade 3' AND opened < DATE '2022-06-01' AND sent > DATE '2022-06-01' GROUP BY l.basket, opened, urgency ORDER BY s DESC, opened LIMIT 10;
SELECT land_name, year(opened) AS y, sum(price * (1 - cut) - cost * units) AS s FROM lines l, baskets b, items i, shops s
WHERE l.basket = b.basket AND l.item = i.item AND l.shop = s.shop AND title LIKE '%12%' GROUP BY land_name, y ORDER BY land_name, y DESC;
SELECT brand, kind, founded, sum(fee) AS s, avg(units) FROM lines JOIN items USING (item) JOIN shops USING (shop)
WHERE size = 7 AND founded = 2001 AND kind LIKE '%1' GROUP BY brand, kind, founded ORDER BY s DESC, brand LIMIT 100;
SELECT item, title, brand, cost, sum(price) AS s FROM lines JOIN items USING (item) WHERE state = 'S0' GROUP BY item, title, brand, cost ORDER BY s DESC LIMIT 20;
SELECT grade, count(*) FROM baskets b WHERE opened < DATE '2021-01-01' AND EXISTS (SELECT * FROM lines l WHERE l.basket = b.basket AND sent < due) GROUP BY grade ORDER BY grade;
SELECT shop, count(*) AS n FROM lines a WHERE state = 'S2' AND shop < 40
  AND EXISTS (SELECT * FROM lines b WHERE b.basket = a.basket AND b.item <> a.item)
  AND NOT EXISTS (SELECT * FROM lines c WHERE c.basket = a.basket AND c.item <> a.item AND c.sent > c.due) GROUP BY shop ORDER BY n DESC LIMIT 10;
SELECT n, count(*) AS items FROM (SELECT item, count(basket) AS n FROM items LEFT JOIN baskets ON item = customer AND remark NOT LIKE '%77%things%12%' GROUP BY item) GROUP BY n ORDER BY items DESC;
SELECT sum(price) / 7.0 FROM lines l JOIN items i ON l.item = i.item WHERE brand = 'brand 3' AND cut < (SELECT 0.5 * avg(cut) FROM lines m WHERE m.item = i.item);
SELECT substring(title, 17, 2) AS code, count(*), sum(cost) FROM items WHERE substring(title, 17, 2) IN ('13', '-1', '20') AND cost > (SELECT avg(cost) FROM items WHERE cost > 0)
  AND item NOT IN (SELECT customer FROM baskets WHERE urgency = 1) GROUP BY code ORDER BY code;
SELECT /*+ SHUFFLE_HASH(a) */ count(*), sum(a.price), max(b.score) FROM lines a JOIN lines b ON a.item = b.item AND a.basket = b.basket;
SELECT /*+ SHUFFLE_HASH(b) */ count(*), sum(total), max(sent) FROM lines JOIN baskets b USING (basket);
SELECT count(*), sum(b.n) FROM lines a JOIN (SELECT visitor, count(*) AS n FROM lines WHERE flag = 1 GROUP BY visitor) b ON a.visitor = b.visitor;
SELECT count(*), sum(coalesce(a.fee, 0)) FROM (SELECT buyer, shop, fee FROM lines WHERE state = 'S0') a FULL JOIN (SELECT buyer, shop FROM lines WHERE state = 'S1') b USING (buyer, shop);
SELECT count(*) FROM (SELECT url, word FROM lines WHERE units < 10 INTERSECT SELECT url, word FROM lines WHERE units > 40);
WITH totals AS (SELECT shop, year(sent) AS y, sum(fee) AS s FROM lines GROUP BY shop, y UNION ALL SELECT urgency, year(opened), sum(total) FROM baskets GROUP BY 1, 2)
SELECT a.shop, round(b.s / a.s, 2) AS growth FROM totals a, totals b WHERE a.shop = b.shop AND a.y = 2021 AND b.y = 2022 AND a.s > 0 ORDER BY growth, a.shop LIMIT 100;
SELECT brand, kind, grouping(kind), sum(fee) AS s, rank() OVER (PARTITION BY brand ORDER BY sum(fee) DESC) AS place FROM lines JOIN items USING (item)
GROUP BY ROLLUP (brand, kind) ORDER BY place, s LIMIT 100;
SELECT max(place), max(running), max(before) FROM (SELECT row_number() OVER w AS place, sum(units) OVER w AS running, lag(price) OVER w AS before FROM lines
WHERE units < 20 WINDOW w AS (PARTITION BY shop ORDER BY logged));
SELECT * FROM baskets ORDER BY total DESC LIMIT 5 OFFSET 30000;
