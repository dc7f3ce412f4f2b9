package dev.weir.bench.peers;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** A month of page views on many sites: one wide table with skewed keys and many long strings. */
final class Hits {
  private static final Pattern QUERY = Pattern.compile("(?m)^-- (\\S+)\\n([^;]+);");

  /** {@code <name>} is an even draw from 0 to 1, for each row number {@code i}. */
  private static final Pattern DRAW = Pattern.compile("<([a-z]+)>");

  /** A power of a draw makes small numbers common. Rows come nearly in the order of time. */
  private static final String TABLE =
      """
      SELECT (hash(i, 'id') >> 1)::BIGINT AS id, logged, logged::DATE AS day,
        CASE WHEN person = 77 THEN 4611686018427387904 ELSE (hash(person) >> 1)::BIGINT END AS visitor,
        (hash(person, 'address') % 1000000000)::INT AS address, site,
        floor(pow(4000, (hash(person, 'region') % 10000) / 1e4))::INT AS region,
        (hash(person, 'system') % 40)::SMALLINT AS system, (hash(person, 'browser') % 70)::SMALLINT AS browser,
        (320 + 16 * floor(100 * pow(<width>, 0.5)))::SMALLINT AS width, (240 + 8 * floor(120 * <height>))::SMALLINT AS height,
        (CASE WHEN <device> < 0.1 THEN 1 + floor(12 * <maker>) ELSE 0 END)::SMALLINT AS device,
        CASE WHEN <device> < 0.06 THEN 'Model ' || floor(pow(160, <model>))::INT ELSE '' END AS model,
        (CASE WHEN <advert> < 0.007 THEN floor(pow(18, <campaign>)) ELSE 0 END)::SMALLINT AS advert,
        (CASE WHEN <searched> < 0.13 THEN floor(pow(40, <engine>)) ELSE 0 END)::SMALLINT AS engine,
        CASE WHEN <searched> < 0.13 THEN 'how to ' || words[1 + topic % 12] || ' ' || substr(md5(topic::STRING), 1, 4 + topic % 25) ELSE '' END AS phrase,
        (floor(pow(10, <source>)) - 1)::SMALLINT AS source, (<refresh> < 0.07)::SMALLINT AS refresh, (<bounced> < 0.2)::SMALLINT AS bounced,
        floor(pow(30000, <millis>) + 100 * <delay>)::INT AS millis, ['en', 'de', 'es', 'fr', 'pt', 'ja'][1 + floor(6 * pow(<language>, 3))::INT] AS language,
        'https://' || ['www', 'www', 'shop', 'm'][1 + site % 4] || '.site' || site || '.example.com/' || word || '/'
          || substr(md5(page::STRING), 1, 8 + page % 25) || CASE WHEN page % 3 = 0 THEN '?from=menu&page=' || page % 1000 ELSE '' END AS url,
        upper(word[1]) || word[2:] || ' and more, part ' || page // 2 || ' | The ' || words[1 + site % 12] || ' pages' AS title,
        CASE WHEN <referred> < 0.8 THEN 'https://host' || floor(pow(20000, <host>))::INT || '.example.org/' || words[1 + page % 11] || '/' || floor(pow(1000, <link>))::INT
          ELSE '' END AS referrer,
        <score>::FLOAT AS score
      FROM (SELECT *, CASE WHEN page % 997 = 500 THEN 'lantern' ELSE words[1 + page % 12] END AS word, floor(pow(3000, (hash(page) % 10000) / 1e4))::INT AS site
        FROM (SELECT i, TIMESTAMP '2026-07-01' + to_seconds(i * 2600000 // :rows + floor(3600 * <late>)::INT) AS logged,
          floor(:rows / 4 * pow(<person>, 2.5))::INT AS person, floor(:rows / 3 * pow(<page>, 4))::INT AS page, floor(:rows / 6 * pow(<topic>, 3))::INT AS topic,
          ['garden', 'kitchen', 'travel', 'repair', 'news', 'music', 'weather', 'cars', 'jobs', 'recipes', 'films', 'maps'] AS words FROM range(:rows) t(i)))
      """;

  private Hits() {}

  static Path file(int rows) {
    return Tables.written(
        "hits-" + rows,
        DRAW.matcher(TABLE.replace(":rows", Integer.toString(rows)))
            .replaceAll(draw -> "(" + Tables.draw(draw.group(1), 1_000_000_000) + " / 1e9)"));
  }

  static Map<String, String> queries() throws IOException {
    try (InputStream in = Hits.class.getResourceAsStream("/hits.sql")) {
      Map<String, String> queries = new LinkedHashMap<>();
      QUERY
          .matcher(new String(in.readAllBytes(), StandardCharsets.UTF_8))
          .results()
          .forEach(query -> queries.put(query.group(1), query.group(2)));
      return queries;
    }
  }
}
