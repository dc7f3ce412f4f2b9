-- The queries of `bench/run hits`. Each orders its rows fully, so that two engines give the same answer.

-- count
SELECT count(*) FROM hits;
-- count-adverts
SELECT count(*) FROM hits WHERE advert <> 0;
-- sum-and-average
SELECT sum(advert), count(*), avg(width) FROM hits;
-- average-visitor
SELECT avg(visitor / 1e6) FROM hits;
-- visitors
SELECT count(DISTINCT visitor) FROM hits;
-- phrases
SELECT count(DISTINCT phrase) FROM hits;
-- first-and-last-day
SELECT min(day), max(day) FROM hits;
-- by-advert
SELECT advert, count(*) AS n FROM hits WHERE advert <> 0 GROUP BY advert ORDER BY n DESC, advert;
-- visitors-by-region
SELECT region, count(DISTINCT visitor) AS n FROM hits GROUP BY region ORDER BY n DESC, region LIMIT 10;
-- region-summary
SELECT region, sum(advert), count(*) AS n, avg(width), count(DISTINCT visitor) FROM hits GROUP BY region ORDER BY n DESC, region LIMIT 10;
-- visitors-by-model
SELECT model, count(DISTINCT visitor) AS n FROM hits WHERE model <> '' GROUP BY model ORDER BY n DESC, model LIMIT 10;
-- visitors-by-device
SELECT device, model, count(DISTINCT visitor) AS n FROM hits WHERE model <> '' GROUP BY device, model ORDER BY n DESC, device, model LIMIT 10;
-- top-phrases
SELECT phrase, count(*) AS n FROM hits WHERE phrase <> '' GROUP BY phrase ORDER BY n DESC, phrase LIMIT 10;
-- visitors-by-phrase
SELECT phrase, count(DISTINCT visitor) AS n FROM hits WHERE phrase <> '' GROUP BY phrase ORDER BY n DESC, phrase LIMIT 10;
-- phrases-by-engine
SELECT engine, phrase, count(*) AS n FROM hits WHERE phrase <> '' GROUP BY engine, phrase ORDER BY n DESC, engine, phrase LIMIT 10;
-- top-visitors
SELECT visitor, count(*) AS n FROM hits GROUP BY visitor ORDER BY n DESC, visitor LIMIT 10;
-- visitors-phrases
SELECT visitor, phrase, count(*) AS n FROM hits GROUP BY visitor, phrase ORDER BY n DESC, visitor, phrase LIMIT 10;
-- visitors-minutes
SELECT visitor, minute(logged) AS m, phrase, count(*) AS n FROM hits GROUP BY visitor, m, phrase ORDER BY n DESC, visitor, m, phrase LIMIT 10;
-- one-visitor
SELECT count(*), min(logged) < max(logged) FROM hits WHERE visitor = 4611686018427387904;
-- search
SELECT count(*) FROM hits WHERE url LIKE '%lantern%';
-- search-with-phrase
SELECT phrase, min(url), count(*) AS n FROM hits WHERE url LIKE '%lantern%' AND phrase <> '' GROUP BY phrase ORDER BY n DESC, phrase LIMIT 10;
-- search-titles
SELECT phrase, min(url), min(title), count(*) AS n, count(DISTINCT visitor) FROM hits
WHERE title LIKE '%Lantern%' AND url NOT LIKE '%.shop.%' AND phrase <> '' GROUP BY phrase ORDER BY n DESC, phrase LIMIT 10;
-- search-before-cheap
SELECT count(*) FROM hits WHERE referrer LIKE '%garden%' AND advert = 2;
-- earliest-found
SELECT id, visitor, url, title, referrer, phrase, region, width, site FROM hits WHERE url LIKE '%lantern%' ORDER BY logged, id LIMIT 10;
-- earliest-phrases
SELECT phrase FROM hits WHERE phrase <> '' ORDER BY logged, id LIMIT 10;
-- first-phrases
SELECT phrase FROM hits WHERE phrase <> '' ORDER BY phrase LIMIT 10;
-- slowest
SELECT id, url, millis FROM hits WHERE refresh = 0 ORDER BY millis DESC, id LIMIT 10;
-- url-lengths
SELECT site, avg(length(url)) AS size, count(*) AS n FROM hits WHERE url <> '' GROUP BY site HAVING count(*) > 20000 ORDER BY size DESC, site LIMIT 25;
-- average-length
SELECT avg(length(url)) FROM hits;
-- referring-hosts
SELECT split_part(referrer, '/', 3) AS host, avg(length(referrer)), count(*) AS n, min(referrer) FROM hits WHERE referrer <> ''
GROUP BY host HAVING count(*) > 10000 ORDER BY n DESC, host LIMIT 25;
-- many-sums
SELECT sum(width), sum(width + 1), sum(width + 2), sum(width * 2), sum(height), sum(height + 1), sum(width - height), sum(millis) FROM hits;
-- addresses-by-engine
SELECT engine, address, count(*) AS n, sum(refresh), avg(width) FROM hits WHERE phrase <> '' GROUP BY engine, address ORDER BY n DESC, engine, address LIMIT 10;
-- unique-groups
SELECT id, address, count(*) AS n, sum(refresh), avg(width) FROM hits GROUP BY id, address ORDER BY n DESC, id LIMIT 10;
-- top-urls
SELECT url, count(*) AS n FROM hits GROUP BY url ORDER BY n DESC, url LIMIT 10;
-- top-addresses
SELECT address, address - 1, address - 2, count(*) AS n FROM hits GROUP BY 1, 2, 3 ORDER BY n DESC, address LIMIT 10;
-- screens
SELECT width, height, count(*) AS n FROM hits GROUP BY width, height ORDER BY n DESC, width, height LIMIT 10;
-- five-conditions
SELECT count(*), sum(millis) FROM hits WHERE refresh = 0 AND bounced <> 0 AND source IN (1, 4) AND width >= 1000 AND region < 50;
-- site-pages
SELECT url, count(*) AS n FROM hits WHERE site = 3 AND day >= DATE '2026-07-05' AND day <= DATE '2026-07-20' AND bounced = 0 AND refresh = 0 AND url <> ''
GROUP BY url ORDER BY n DESC, url LIMIT 10;
-- site-sources
SELECT source, engine, advert, CASE WHEN engine = 0 AND advert = 0 THEN referrer ELSE '' END AS origin, url, count(*) AS n FROM hits
WHERE site = 3 AND day >= DATE '2026-07-05' AND refresh = 0 GROUP BY 1, 2, 3, 4, 5 ORDER BY n DESC, 1, 2, 3, 4, 5 LIMIT 10 OFFSET 1000;
-- site-minutes
SELECT count(*) AS n FROM hits WHERE site = 3 AND day BETWEEN DATE '2026-07-14' AND DATE '2026-07-15' AND refresh = 0 AND bounced = 0
GROUP BY date_trunc('minute', logged) ORDER BY date_trunc('minute', logged) LIMIT 10 OFFSET 1000;
