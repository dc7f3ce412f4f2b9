package dev.weir.stress;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * Seeded joins of the tables {@code a} and {@code b} on ranges, on an OR, and ASOF, in SQL that
 * Weir and DuckDB read alike.
 */
final class RandomUnequalJoin {
  private static final List<String> ORDERED =
      RandomTable.FIELDS.stream().map(RandomTable.Field::name).toList();
  private static final List<String> INEQUALITIES = List.of("<", "<=", ">", ">=");

  /** Columns that can be compared with one another. */
  private static final List<List<String>> FAMILIES =
      List.of(
          List.of("id", "ti", "sm", "i", "l"),
          List.of("f", "d"),
          List.of("de", "wd", "id"),
          List.of("da", "tn"));

  private final Random random;

  private RandomUnequalJoin(Random random) {
    this.random = random;
  }

  static RandomQuery next(Random random) {
    RandomUnequalJoin joins = new RandomUnequalJoin(random);
    return new RandomQuery(
        switch (random.nextInt(5)) {
          case 0 -> joins.asOf();
          case 1 -> joins.join(joins.alternatives());
          default -> joins.join(joins.range());
        },
        false,
        0);
  }

  private <T> T any(List<T> choices) {
    return RandomQuery.any(choices, random);
  }

  private String join(String condition) {
    List<String> conditions = new ArrayList<>(List.of(condition));
    if (random.nextInt(3) == 0) {
      conditions.add(
          any(List.of("x.bo = y.bo", "x.bo IS NOT DISTINCT FROM y.bo", "x.id % 3 = y.id % 2")));
    }
    if (random.nextInt(3) == 0) {
      conditions.add(
          any(List.of("(x.id + y.id) % 5 = 0", "x.id < y.id", "x.id % 4 > 0", "y.id % 4 > 0")));
    }
    Collections.shuffle(conditions, random);
    String on = String.join(" AND ", conditions);
    String type = any(List.of("INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI", "EXISTS"));
    String left = RandomQuery.table("a", random);
    String right = RandomQuery.table("b", random);
    if (type.equals("EXISTS")) {
      return "SELECT x.id, EXISTS (SELECT 1 FROM %s y WHERE %s) FROM %s x"
          .formatted(right, on, left);
    }
    // DuckDB loses the nulls of some columns in a semi join on inequalities, so that gives only
    // ids.
    return "SELECT %s x.id%s FROM %s x %s JOIN %s y ON %s"
        .formatted(
            any(
                List.of(
                    "",
                    "",
                    "/*+ BROADCAST(x) */",
                    "/*+ BROADCAST(y) */",
                    "/*+ SHUFFLE_HASH(y) */")),
            type.equals("SEMI") || type.equals("ANTI")
                ? ""
                : ", x.%s, y.id, y.%s".formatted(any(ORDERED), any(ORDERED)),
            left,
            type,
            right,
            on);
  }

  private String inequality() {
    return "x.%s %s y.%1$s".formatted(any(ORDERED), any(INEQUALITIES));
  }

  private String range() {
    List<String> sides = random.nextBoolean() ? List.of("x.", "y.") : List.of("y.", "x.");
    String own = sides.getFirst();
    String other = sides.getLast();
    List<String> family = any(FAMILIES);
    String column = any(ORDERED);
    String number = any(List.of("id", "f", "d", "de", "wd"));
    return switch (random.nextInt(8)) {
      case 0 -> inequality();
      case 1 -> inequality() + " AND " + inequality();
      case 2 ->
          "%s BETWEEN %s AND %s"
              .formatted(own + any(family), other + any(family), other + any(family));
      case 3 ->
          "%s BETWEEN %s - %d AND %2$s + %d"
              .formatted(own + number, other + number, random.nextInt(20), random.nextInt(20));
      case 4 ->
          "abs(%s - %s) %s %s"
              .formatted(
                  own + number,
                  other + number,
                  any(List.of("<", "<=")),
                  any(List.of("0", "3", "12.5", own + "id % 7", other + number)));
      case 5 ->
          "%s - %s %s %s"
              .formatted(
                  own + number,
                  other + number,
                  any(INEQUALITIES),
                  any(List.of("0", "-2", "0.25", own + number)));
      case 6 ->
          "%s AND (%s IS NULL OR %s %s %2$s)"
              .formatted(inequality(), other + column, own + column, any(INEQUALITIES));
      default ->
          "%s %s coalesce(%s, %1$s) AND %s"
              .formatted(own + column, any(INEQUALITIES), other + column, inequality());
    };
  }

  private String alternatives() {
    if (random.nextInt(5) == 0) {
      return "x.id IN (y.id, y.ti, y.sm)";
    }
    List<String> alternatives =
        new ArrayList<>(List.of("x.%s = y.%1$s".formatted(any(RandomTable.columns(true)))));
    for (int more = random.nextInt(1, 4); more > 0; more--) {
      alternatives.add(
          any(List.of(
                  "x.%s = y.%1$s",
                  "x.%s = y.%1$s AND x.id <> y.id",
                  "x.id + 1 = y.id",
                  "x.%s IS NULL AND y.%1$s IS NULL",
                  "x.%s IS NULL",
                  "y.%s IS NULL",
                  "x.id BETWEEN y.id - 2 AND y.id"))
              .formatted(any(ORDERED)));
    }
    Collections.shuffle(alternatives, random);
    return "(" + String.join(" OR ", alternatives) + ")";
  }

  /**
   * Either engine may take any of the right rows that tie, so only what those share is selected.
   */
  private String asOf() {
    String time = any(ORDERED.stream().filter(column -> !column.equals("bo")).toList());
    boolean keyed = random.nextBoolean();
    String criteria =
        random.nextInt(4) == 0
            ? "USING (%s%s)".formatted(keyed ? "bo, " : "", time)
            : "ON %sx.%s %s y.%2$s"
                .formatted(keyed ? "x.bo = y.bo AND " : "", time, any(INEQUALITIES));
    return "SELECT x.id, y.%s FROM %s x ASOF %s JOIN %s y %s"
        .formatted(
            time,
            RandomQuery.table("a", random),
            any(List.of("", "LEFT")),
            RandomQuery.table("b", random),
            criteria);
  }
}
