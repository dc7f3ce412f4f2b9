package dev.weir.profile.diagnosis;

import dev.weir.profile.Finding;
import dev.weir.profile.HotKey;
import dev.weir.profile.Operator;
import dev.weir.profile.Plan;
import dev.weir.profile.Profile;
import dev.weir.profile.text.Measures;
import dev.weir.profile.text.Units;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Joins that make or test more rows than they take, and broadcasts that did not happen. */
record JoinRules(Profile profile, Plan plan) {
  private static final long LEAST_EXTRA_ROWS = 1000;

  /** A join with no keys is meant to multiply, so only a large product is worth a word. */
  private static final long LEAST_PRODUCT = 1_000_000;

  /** So many tests of a condition take a good part of a second. */
  private static final long LEAST_PAIRS = 100_000_000;

  /** With a side this small, a nested loop costs no more than a few filters do. */
  private static final long LEAST_LOOP_SIDE = 100;

  /** Testing this many pairs for each row that is read or made is not yet a loop. */
  private static final long MOST_PAIRS_PER_ROW = 100;

  private static final String LOOP_REMEDY =
      "Add a condition that few pairs meet, and that compares a value of one side with a value of the other:"
          + " an equality, even of a coarse bucket such as the day, or a BETWEEN.";

  private static final int LONGEST_CONDITION = 200;

  /** In a join's arguments, any condition comes last, after the build side. */
  private static final Pattern CONDITION =
      Pattern.compile(", Build(?:Left|Right), (.+)", Pattern.DOTALL);

  Optional<Finding> multiplication(Operator join) {
    if (!join.isJoin() || join.inputs().size() != 2) {
      return Optional.empty();
    }
    long left = plan.inputs(join).getFirst().measured().rows();
    long right = plan.inputs(join).getLast().measured().rows();
    if (left == 0 || right == 0) {
      // A table that was built before this run has no count.
      return Optional.empty();
    }
    // With unique keys on either side, a join cannot give more than this.
    long most = join.planned().joinType().endsWith("OUTER") ? left + right : Math.max(left, right);
    long rows = join.measured().rows();
    String counts =
        "It made %s from %s on the left and %s on the right, %s the larger side."
            .formatted(
                Units.count(rows, "row"),
                Units.count(left),
                Units.count(right),
                Units.times(rows, Math.max(left, right)));
    if (join.inputs().getFirst().keys().isEmpty()) {
      return rows < LEAST_PRODUCT || rows / 10 < most
          ? Optional.empty()
          : Optional.of(
              new Finding(
                  Finding.Kind.ROW_MULTIPLICATION,
                  join.id(),
                  join.label()
                      + (isRangeJoin(join)
                          ? " finds many rows in each range"
                          : " pairs every row with every other"),
                  counts
                      + " It has no condition of equality."
                      + condition(join).map(" Its condition is %s."::formatted).orElse(""),
                  "Add an equality between the two sides, or filter or aggregate a side before the join."));
    }
    if (rows - most < Math.max(LEAST_EXTRA_ROWS, most / 10)) {
      return Optional.empty();
    }
    return Optional.of(
        new Finding(
            Finding.Kind.ROW_MULTIPLICATION,
            join.id(),
            join.label() + " multiplies rows through duplicate keys",
            counts
                + " That is only possible if keys repeat on both sides: in %s on the left, and in %s on the right.%s"
                    .formatted(Diagnosis.keys(join, 0), Diagnosis.keys(join, 1), repeated(join)),
            "If one side should have a row for each key, remove its duplicates with dropDuplicates or GROUP BY, or join on the rest of its key."
                + " To test only for a match, use a semi join or EXISTS."));
  }

  /** A nested loop that also gives many rows is reported as a multiplication. */
  Optional<Finding> nestedLoop(Operator join) {
    if (!join.isJoin() || join.inputs().size() != 2 || multiplication(join).isPresent()) {
      return Optional.empty();
    }
    boolean isNarrowed = isRangeJoin(join) || !join.inputs().getFirst().keys().isEmpty();
    return condition(join)
        .flatMap(condition ->
            isNarrowed ? loopWithinMatches(join, condition) : loopOverAll(join, condition));
  }

  private Optional<Finding> loopOverAll(Operator join, String condition) {
    long left = plan.inputs(join).getFirst().measured().rows();
    long right = plan.inputs(join).getLast().measured().rows();
    long pairs = (long) ((double) left * (double) right);
    if (pairs < LEAST_PAIRS || Math.min(left, right) < LEAST_LOOP_SIDE) {
      return Optional.empty();
    }
    return Optional.of(
        new Finding(
            Finding.Kind.NESTED_LOOP,
            join.id(),
            join.label() + " is a nested loop over up to " + Units.count(pairs, "pair"),
            "Its condition, %s, has no equality or range between the two sides, so it tests each of %s on the left against %s on the right. It gave %s."
                .formatted(
                    condition,
                    Units.count(left, "row"),
                    Units.count(right),
                    Units.count(join.measured().rows(), "row")),
            LOOP_REMEDY));
  }

  /** The keys or ranges of a join may leave nearly all the work to the rest of its condition. */
  private Optional<Finding> loopWithinMatches(Operator join, String condition) {
    long pairs = join.measured().testedPairs();
    long rows =
        join.measured().rows()
            + plan.inputs(join).stream().mapToLong(input -> input.measured().rows()).sum();
    if (pairs < LEAST_PAIRS || pairs / MOST_PAIRS_PER_ROW < rows) {
      return Optional.empty();
    }
    return Optional.of(
        new Finding(
            Finding.Kind.NESTED_LOOP,
            join.id(),
            join.label() + " is a nested loop over " + Units.count(pairs, "pair"),
            "So many pairs %s that it tests its condition, %s, on each. It gave %s."
                .formatted(
                    isRangeJoin(join) ? "are in range" : "have the same " + Diagnosis.keys(join, 0),
                    condition,
                    Units.count(join.measured().rows(), "row")),
            LOOP_REMEDY));
  }

  private static boolean isRangeJoin(Operator join) {
    return join.name().endsWith("RangeJoin");
  }

  private static Optional<String> condition(Operator join) {
    Matcher found = CONDITION.matcher(join.arguments());
    return found.find()
        ? Optional.of(Units.cut(found.group(1), LONGEST_CONDITION))
        : Optional.empty();
  }

  private static String repeated(Operator join) {
    return join.measured().hotKeys().stream()
        .max(Comparator.comparingLong(HotKey::rows))
        .map(key ->
            " %s has about %s on the %sside."
                .formatted(
                    key.value().isEmpty() ? "One key" : "The key " + key.value(),
                    Units.count(key.rows(), "row"),
                    Measures.side(join, key.input())))
        .orElse("");
  }

  Optional<Finding> fallback(Operator join) {
    if (!join.planned().broadcast() || join.name().startsWith("Broadcast")) {
      return Optional.empty();
    }
    String change = join.measured().change();
    String remedy =
        change.contains("broadcast.limit")
            ? "raise broadcast.limit if memory allows"
            : change.contains("broadcast.threshold")
                ? "raise broadcast.threshold or add the hint BROADCAST"
                : "raise memory, or run fewer queries at once";
    return Optional.of(
        new Finding(
            Finding.Kind.BROADCAST_FALLBACK,
            join.id(),
            join.label() + " was to broadcast, and shuffled instead",
            "It was planned %s, but %s. It shuffled %s."
                .formatted(
                    join.planned().reason(),
                    change,
                    Units.bytes(join.measured().traffic().shuffled())),
            "Make that side smaller with a filter or fewer columns, or " + remedy + "."));
  }
}
