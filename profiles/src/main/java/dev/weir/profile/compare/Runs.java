package dev.weir.profile.compare;

import dev.weir.profile.Profile;
import dev.weir.profile.Spread;
import dev.weir.profile.text.PlanText;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** The queries of one log, each with a few numbers for every time that it ran. */
public final class Runs {
  /** What is compared. */
  enum Measure {
    TASK_TIME("task time", Profile::taskNanos),
    SHUFFLED("shuffled", profile -> profile.traffic().shuffled()),
    SPILLED("spilled", profile -> profile.traffic().spilled()),
    ELAPSED("elapsed", Profile::elapsedNanos),
    PEAK_MEMORY("peak memory", Profile::peakBytes);

    final String label;

    @SuppressWarnings("ImmutableEnumChecker") // These functions have no state.
    private final ToLongFunction<Profile> reading;

    Measure(String label, ToLongFunction<Profile> reading) {
      this.label = label;
      this.reading = reading;
    }

    boolean isTime() {
      return this == TASK_TIME || this == ELAPSED;
    }
  }

  /** One query. Its plan and its failure are those of its last run. */
  static final class Query {
    final String title;
    String plan = "";
    String failure = "";
    private final Map<Measure, List<Long>> readings = new EnumMap<>(Measure.class);

    Query(String title) {
      this.title = title;
    }

    long median(Measure measure) {
      return Spread.of(
              readings.getOrDefault(measure, List.of()).stream().mapToLong(Long::longValue))
          .median();
    }
  }

  /** By what a query is known by from run to run, in the order in which they first ran. */
  final Map<String, Query> queries = new LinkedHashMap<>();

  /** Adds a run. A query is known by its name, or else its SQL, or else its tables and columns. */
  public void add(Profile profile) {
    boolean described = !profile.name().isEmpty() || !profile.sql().isEmpty();
    String title =
        profile.title() + (described ? "" : " giving " + profile.operators().getFirst().columns());
    Query query = queries.computeIfAbsent(title, Query::new);
    query.failure = profile.failure();
    if (!profile.failed()) {
      query.plan = PlanText.bare(profile.plan());
      for (Measure measure : Measure.values()) {
        query
            .readings
            .computeIfAbsent(measure, _ -> new ArrayList<>())
            .add(measure.reading.applyAsLong(profile));
      }
    }
  }
}
