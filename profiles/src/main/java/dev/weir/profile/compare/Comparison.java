package dev.weir.profile.compare;

import dev.weir.core.Inert;
import dev.weir.profile.compare.Runs.Measure;
import dev.weir.profile.text.Units;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/** What changed between two runs of some queries, and whether any got worse past a threshold. */
public final class Comparison {
  /**
   * When a change is a regression: task time, shuffle or spill must grow by more than a percentage,
   * and by more than an amount that noise could explain.
   *
   * @param plans whether any change of plan is one too
   */
  public record Thresholds(double percent, long leastNanos, long leastBytes, boolean plans) {}

  private static final Set<Measure> JUDGED =
      Set.of(Measure.TASK_TIME, Measure.SHUFFLED, Measure.SPILLED);

  private final Thresholds thresholds;
  private final StringBuilder text = new StringBuilder();
  private int compared;
  private int regressions;

  /**
   * Compares each query that both have. If as many are left over on each side, those are paired in
   * their order, since a query that was rewritten has another text.
   */
  public Comparison(Runs before, Runs after, Thresholds thresholds) {
    this.thresholds = thresholds;
    List<Runs.Query> gone = onlyIn(before, after);
    List<Runs.Query> added = onlyIn(after, before);
    before.queries.forEach((title, query) ->
        Optional.ofNullable(after.queries.get(title)).ifPresent(later -> compare(query, later)));
    if (gone.size() == added.size()) {
      IntStream.range(0, gone.size()).forEach(at -> compare(gone.get(at), added.get(at)));
    } else {
      gone.forEach(query -> line("Only before: " + title(query)));
      added.forEach(query -> line("Only after: " + title(query)));
    }
    line(
        compared == 0
            ? "The two have no query in common."
            : (compared == 1 ? "1 query" : Units.count(compared) + " queries")
                + " compared, "
                + (regressions == 0 ? "none" : Units.count(regressions))
                + " worse past the threshold.");
  }

  private static List<Runs.Query> onlyIn(Runs runs, Runs others) {
    return runs.queries.values().stream()
        .filter(query -> !others.queries.containsKey(query.title))
        .toList();
  }

  private static String title(Runs.Query query) {
    return Units.cut(query.title, 160);
  }

  /** Returns whether some query was compared, and none is worse past the threshold. */
  public boolean passed() {
    return compared > 0 && regressions == 0;
  }

  private void compare(Runs.Query before, Runs.Query after) {
    compared++;
    line(title(before));
    if (!before.title.equals(after.title)) {
      line("  now: " + title(after));
    }
    boolean worse = false;
    if (!before.failure.isEmpty() || !after.failure.isEmpty()) {
      worse = before.failure.isEmpty();
      line(
          "  "
              + outcome(before)
              + " before, and "
              + outcome(after)
              + " after"
              + (worse ? "  WORSE" : ""));
    } else {
      for (Measure measure : Measure.values()) {
        worse |= compare(measure, before.median(measure), after.median(measure));
      }
      worse |= comparePlans(before.plan, after.plan);
    }
    regressions += worse ? 1 : 0;
    line("");
  }

  private static String outcome(Runs.Query query) {
    return query.failure.isEmpty() ? "succeeded" : "failed with " + query.failure;
  }

  private boolean compare(Measure measure, long before, long after) {
    LongFunction<String> unit = measure.isTime() ? Units::time : Units::bytes;
    double growth = (double) after - (double) before;
    boolean worse =
        JUDGED.contains(measure)
            && growth
                > (double) (measure.isTime() ? thresholds.leastNanos() : thresholds.leastBytes())
            && 100 * growth > thresholds.percent() * (double) before;
    String change =
        before == after
            ? ""
            : before == 0
                ? "new"
                : String.format(Locale.ROOT, "%+,.0f%%", 100 * growth / (double) before);
    line(
        String.format(
                Locale.ROOT,
                "  %-12s %10s -> %10s %8s%s",
                measure.label,
                unit.apply(before),
                unit.apply(after),
                change,
                worse ? "  WORSE" : "")
            .stripTrailing());
    return worse;
  }

  private boolean comparePlans(String before, String after) {
    if (before.equals(after)) {
      line("  the same plan");
      return false;
    }
    line("  the plan changed from" + (thresholds.plans() ? "  WORSE" : ""));
    plan(before, after, '-');
    line("  to");
    plan(after, before, '+');
    return thresholds.plans();
  }

  /** Writes a plan, and marks each operator that another plan has fewer of. */
  private void plan(String plan, String other, char mark) {
    Map<String, Integer> theirs = new HashMap<>();
    other.lines().forEach(line -> theirs.merge(withoutBranches(line), 1, Integer::sum));
    plan.lines()
        .forEach(line ->
            line(
                "  "
                    + (theirs.merge(withoutBranches(line), -1, Integer::sum) < 0 ? mark : ' ')
                    + " "
                    + line));
  }

  private static String withoutBranches(String line) {
    return line.replaceFirst("^[ :+-]+", "");
  }

  private void line(String line) {
    text.append(Inert.line(line)).append('\n');
  }

  /** Returns the comparison as text that cannot command a terminal. */
  @Override
  public String toString() {
    return text.toString();
  }
}
