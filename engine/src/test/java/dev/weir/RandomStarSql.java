package dev.weir;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * Writes random aggregations of a fact table joined to its dimensions, which Spark and DuckDB read
 * alike.
 */
final class RandomStarSql {
  /**
   * Each table's query. Some keys are null, some have no partner, and some of the dimensions'
   * repeat.
   */
  static final Map<String, String> TABLES =
      Map.of(
          "sales",
              """
              SELECT id, CASE WHEN id % 23 > 0 THEN 5000 + id * 7 % 300 END AS day_key,
                CASE WHEN id % 19 > 0 THEN CAST(id * 7919 % 11000 AS INT) END AS item_key, CAST(id % 13 AS INT) AS shop_key,
                CASE WHEN id % 7 > 0 THEN CAST(id * 31 % 100 AS INT) - 20 END AS quantity,
                CASE WHEN id % 29 > 0 THEN CAST(id * 13 % 9973 * 0.01 AS DECIMAL(7, 2)) END AS price
              FROM range(210000) r(id)
              """,
          "days",
              "SELECT id AS day_key, CAST(floor(id / 100) AS INT) AS period, 'day ' || id % 7 AS weekday FROM range(9000) r(id)",
          "items",
              """
              SELECT CAST(id % 10000 AS INT) AS item_key, 'a long name for item ' || id AS item, CASE WHEN id % 17 > 0 THEN 'brand ' || id % 300 END AS brand,
                CASE WHEN id % 10 > 0 THEN 'usual' ELSE 'kind ' || id % 70 END AS kind
              FROM range(10050) r(id)
              """,
          "shops",
              "SELECT CAST(id % 11 + 3 AS INT) AS shop_key, 'town ' || id % 4 AS town FROM range(13) r(id)",
          "refunds",
              "SELECT id * 9 AS sale, CAST(id % 16 AS INT) AS refunded FROM range(20000) r(id)");

  /** A table to join, with the columns to group by and a condition on them. */
  private record Dimension(String join, List<String> keys, String test) {}

  private static final List<Dimension> DIMENSIONS =
      List.of(
          new Dimension(
              "days d ON s.day_key = d.day_key",
              List.of("period", "weekday"),
              "period IN (50, 52)"),
          new Dimension(
              "items i ON s.item_key = i.item_key",
              List.of("item", "brand", "kind"),
              "kind <> 'usual'"),
          new Dimension(
              "shops p ON s.shop_key = p.shop_key", List.of("p.town"), "p.town = 'town 1'"),
          new Dimension("refunds f ON s.id = f.sale", List.of("refunded"), "refunded IS NULL"));

  private final Random random;
  private final List<String> keys = new ArrayList<>();
  private final List<String> tests = new ArrayList<>();

  RandomStarSql(Random random) {
    this.random = random;
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private String any(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private String from() {
    keys.clear();
    tests.clear();
    keys.add("s.shop_key");
    tests.add(
        "(quantity BETWEEN 0 AND 20 OR quantity BETWEEN " + pick("15", "21", "22") + " AND 60)");
    List<Dimension> order = new ArrayList<>(DIMENSIONS);
    Collections.shuffle(order, random);
    StringBuilder from = new StringBuilder(" FROM sales s");
    for (Dimension table : order.subList(0, 1 + random.nextInt(order.size()))) {
      String type = pick("", "", "", "LEFT", "LEFT", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI");
      from.append(
          " %s JOIN %s%s".formatted(type, table.join(), pick("", "", "", " AND " + table.test())));
      if (!type.equals("SEMI") && !type.equals("ANTI")) {
        keys.addAll(table.keys());
        tests.add(table.test());
      }
    }
    if (keys.contains("refunded")) {
      from.append(
          pick(
              "",
              " JOIN shops q ON q.shop_key = refunded",
              " LEFT JOIN shops q ON q.shop_key = refunded"));
    }
    return from
        + pick(
            "",
            " WHERE " + any(tests),
            " WHERE " + any(tests) + pick(" AND ", " OR ") + any(tests));
  }

  private String call() {
    String value = pick("quantity", "price", "s.id");
    String chosen = "CASE WHEN %s THEN %s %s END".formatted(any(tests), value, pick("", "ELSE 1"));
    return pick(
        "count(*)",
        "avg(quantity)",
        pick("sum(", "sum(", "count(", "min(", "max(") + pick(value, chosen) + ")",
        "sum(" + chosen + ")");
  }

  /** Returns a query whose columns are a, b, x and y. */
  private String grouped(String from) {
    Collections.shuffle(keys, random);
    String first = keys.getFirst();
    String second = keys.size() > 1 ? keys.get(1) : "s.item_key";
    String by =
        pick(
            "%1$s, %2$s",
            "%1$s, %2$s",
            "ROLLUP (%1$s, %2$s)",
            "CUBE (%1$s, %2$s)",
            "ROLLUP (%1$s, %2$s, s.day_key)",
            "GROUPING SETS ((%1$s, %2$s), (%2$s), (%2$s), ())");
    // DuckDB gives a total even of no rows, and Spark does not.
    return "SELECT %s a, %s b, %s x, %s y%s GROUP BY %s HAVING count(*) > 0"
        .formatted(first, second, call(), call(), from, by.formatted(first, second));
  }

  String query() {
    String from = from();
    String groups = grouped(from);
    return switch (random.nextInt(6)) {
      case 0 ->
          "WITH g AS (%s) SELECT * FROM g WHERE CAST(a AS STRING) LIKE '%%1' AND x > 2 UNION ALL SELECT * FROM g WHERE %s"
              .formatted(groups, pick("a IS NULL", "b IS NULL AND y > 0", "true"));
      case 1 ->
          "SELECT (SELECT %2$s%1$s), (SELECT %3$s%1$s), (SELECT %4$s%5$s)"
              .formatted(from, call(), call(), "count(price)", from());
      case 2 ->
          "SELECT * FROM (%1$s) g WHERE x >= (SELECT max(x) FROM (%1$s) h WHERE y > 1)"
              .formatted(groups);
      case 3 ->
          "SELECT brand, count(*) FROM items o WHERE %s (SELECT 1 FROM sales s JOIN items i ON s.item_key = i.item_key WHERE i.brand = o.brand AND quantity %s) GROUP BY 1"
              .formatted(pick("EXISTS", "NOT EXISTS"), pick("> 0", "< 70 AND kind <> 'usual'"));
      default -> groups;
    };
  }
}
