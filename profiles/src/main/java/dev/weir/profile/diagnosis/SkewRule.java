package dev.weir.profile.diagnosis;

import dev.weir.profile.Finding;
import dev.weir.profile.HotKey;
import dev.weir.profile.Operator;
import dev.weir.profile.Partitions;
import dev.weir.profile.Plan;
import dev.weir.profile.Profile;
import dev.weir.profile.Stage;
import dev.weir.profile.text.Measures;
import dev.weir.profile.text.Units;
import java.util.Comparator;
import java.util.Optional;
import java.util.StringJoiner;

/** One partition has far more rows than the others. */
record SkewRule(Profile profile, Plan plan) {
  /** One worker is through a smaller partition in about a millisecond. */
  private static final long LEAST_ROWS = 50_000;

  /** How many times the mean of the other partitions the largest must be. */
  private static final int FACTOR = 4;

  /** Below this share of the input, even a lone worker holds nobody up for long. */
  private static final double LEAST_SHARE = 0.05;

  Optional<Finding> apply(Operator operator) {
    // A sort's ranges are drawn from its first rows, and it cuts those that turn out large.
    return operator.name().equals("Sort")
        ? Optional.empty()
        : operator.measured().partitions().stream()
            .filter(partitions ->
                isSkewed(partitions)
                    && (!isRanged(operator) || hottest(operator, partitions).isPresent()))
            .max(Comparator.comparingLong(partitions -> partitions.sizes().max()))
            .map(partitions -> finding(operator, partitions));
  }

  private static boolean isRanged(Operator operator) {
    return operator.name().equals("Window");
  }

  private static boolean isSkewed(Partitions partitions) {
    long largest = partitions.sizes().max();
    return partitions.count() > 1
        && largest >= LEAST_ROWS
        && largest >= LEAST_SHARE * (double) partitions.rows()
        && largest >= FACTOR * ((partitions.rows() - largest) / (partitions.count() - 1));
  }

  /** Returns the key that explains a good part of the largest partition, if one does. */
  private static Optional<HotKey> hottest(Operator operator, Partitions partitions) {
    return operator.measured().hotKeys().stream()
        .filter(
            key -> key.input() == partitions.input() && key.rows() >= partitions.sizes().max() / 3)
        .max(Comparator.comparingLong(HotKey::rows));
  }

  private Finding finding(Operator operator, Partitions partitions) {
    long largest = partitions.sizes().max();
    String keys = Diagnosis.keys(operator, partitions.input());
    StringJoiner evidence = new StringJoiner(" ");
    evidence.add(
        "The largest of %s%s has %s, %s of them all; the median one has %s."
            .formatted(
                operator.isJoin()
                    ? "the " + Measures.side(operator, partitions.input()) + "side's "
                    : "",
                Units.count(partitions.count(), "partition"),
                Units.count(largest, "row"),
                Units.percent(largest, partitions.rows()),
                Units.count(partitions.sizes().median())));
    hottest(operator, partitions)
        .ifPresent(key ->
            evidence.add(
                (key.value().isEmpty() ? "One key" : "The key " + key.value())
                    + " has about "
                    + Units.count(Math.min(key.rows(), largest), "row")
                    + (profile.hasValues()
                        ? "."
                        : "; run with profile.values=true to see which.")));
    boolean shared = operator.measured().hotPartitions() > 0;
    evidence.add(shared ? "Weir cut it up among the workers." : "It was left whole.");
    profile.stages().stream()
        .filter(stage -> stage.id() == operator.stage() && stage.tasks().size() > 1 && !shared)
        .map(Stage::taskTimes)
        .forEach(times ->
            evidence.add(
                "The slowest task took %s, and the median one %s."
                    .formatted(Units.time(times.max()), Units.time(times.median()))));
    return new Finding(
        Finding.Kind.SKEW,
        operator.id(),
        operator.label() + " is skewed" + (keys.isEmpty() ? "" : " on " + keys),
        evidence.toString(),
        remedy(operator, partitions));
  }

  private String remedy(Operator operator, Partitions partitions) {
    String off =
        "false".equals(profile.settings().get("adaptive.skew"))
            ? "Set adaptive.skew=true, so that all workers share a hot partition. "
            : "";
    if (operator.isJoin()) {
      return off
          + "If the key is a placeholder, such as 0 or an empty string, filter it out or make it null: null keys are never shuffled."
          + " If the other side fits in memory, broadcast it, and this side is not shuffled at all.";
    }
    if (operator.name().equals("Exchange")) {
      return partitions.empty() > partitions.count() / 2
          ? "The keys have too few values for this many partitions. Add a column to them, or repartition without keys."
          : "Add a column to the keys, or use the hint REBALANCE, which cuts large partitions.";
    }
    return off + "Filter out the hot key if it is a placeholder, or add a column to the keys.";
  }
}
