package dev.weir.profile.text;

import dev.weir.core.Sizes;
import dev.weir.profile.Operator;
import dev.weir.profile.Partitions;
import dev.weir.profile.Plan;
import dev.weir.profile.Profile;
import dev.weir.profile.Spread;
import dev.weir.profile.Stage;
import dev.weir.profile.Traffic;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.LongFunction;

/** What is known of an operator or a stage, as short phrases. */
public final class Measures {
  private static final int SHOWN_KEYS = 3;

  private final List<String> phrases = new ArrayList<>();

  private Measures() {}

  /** Returns an operator's rows, and then whatever else it counted. */
  public static List<String> of(Operator operator) {
    Operator.Measured measured = operator.measured();
    Measures all = new Measures();
    all.phrases.add(Units.count(measured.rows(), "row"));
    all.phrases.add("estimated " + Units.count(operator.planned().rows()));
    all.add(measured.nanos(), Units::time);
    all.add(measured.traffic());
    all.add(
        measured.broadcastBytes(),
        bytes ->
            "broadcast " + Units.bytes(bytes) + " in " + Units.time(measured.broadcastNanos()));
    all.add(measured.malformedRows(), rows -> Units.count(rows) + " malformed");
    all.add(measured.filteredRows(), rows -> "about " + Units.count(rows) + " filtered early");
    measured
        .partitions()
        .forEach(
            partitions -> all.phrases.add(side(operator, partitions.input()) + of(partitions)));
    all.add(measured.tasks(), tasks -> Units.count(tasks, "task"));
    all.add(measured.hotPartitions(), hot -> Units.count(hot) + " hot and shared");
    all.add(measured.splits(), splits -> Units.count(splits) + " split again");
    measured.hotKeys().stream()
        .limit(SHOWN_KEYS)
        .forEach(key ->
            all.phrases.add(
                side(operator, key.input())
                    + ("hot key " + key.value()).strip()
                    + " has about "
                    + Units.count(key.rows(), "row")));
    all.add(
        measured.peakBytes() < Sizes.MIB ? 0 : measured.peakBytes(),
        bytes -> "peak " + Units.bytes(bytes));
    return all.phrases;
  }

  public static List<String> of(Stage stage) {
    Measures all = new Measures();
    all.phrases.add(Units.time(stage.endNanos() - stage.startNanos()));
    all.phrases.add(
        Units.count(stage.tasks().size(), "task")
            + (stage.tasks().size() > 1 ? " of " + of(stage.taskTimes(), Units::time) : ""));
    all.add(stage.rowsIn(), rows -> Units.count(rows, "row") + " in");
    all.add(stage.rowsOut(), rows -> Units.count(rows) + " out");
    all.add(stage.traffic());
    all.add(stage.peakBytes(), bytes -> "peak " + Units.bytes(bytes));
    return all.phrases;
  }

  /** Returns a whole query's time and bytes. */
  public static List<String> of(Profile profile) {
    Measures all = new Measures();
    all.phrases.add(Units.time(profile.elapsedNanos()));
    all.add(profile.planningNanos(), nanos -> "planned in " + Units.time(nanos));
    all.add(profile.traffic());
    all.add(profile.peakBytes(), bytes -> "peak " + Units.bytes(bytes));
    all.add(profile.retries(), retries -> Units.count(retries, "restart"));
    return all.phrases;
  }

  public static String of(Partitions partitions) {
    return Units.count(partitions.count(), "partition")
        + " of "
        + of(partitions.sizes(), Units::count)
        + " rows";
  }

  /** Returns the least, the median and the greatest. */
  public static String of(Spread spread, LongFunction<String> unit) {
    return unit.apply(spread.min())
        + " / "
        + unit.apply(spread.median())
        + " / "
        + unit.apply(spread.max());
  }

  /** Returns {@code left } or {@code right } for a join's input, and else nothing. */
  public static String side(Operator operator, int input) {
    return !operator.isJoin() ? "" : input == 0 ? "left " : "right ";
  }

  /** Returns where a stage's rows come from and go to. */
  public static String route(Stage stage, Plan plan) {
    IntFunction<String> name = id -> plan.find(id).map(Operator::label).orElse("the result");
    int source = stage.operators().isEmpty() ? stage.sink() : stage.operators().getFirst();
    return source == stage.sink()
        ? "within " + name.apply(source)
        : name.apply(source) + " to " + name.apply(stage.sink());
  }

  private void add(Traffic traffic) {
    add(traffic.shuffled(), bytes -> "shuffled " + Units.bytes(bytes));
    add(traffic.spilled(), bytes -> "spilled " + Units.bytes(bytes));
    add(traffic.written(), bytes -> Units.bytes(bytes) + " on disk");
  }

  private void add(long number, LongFunction<String> phrase) {
    if (number != 0) {
      phrases.add(phrase.apply(number));
    }
  }
}
