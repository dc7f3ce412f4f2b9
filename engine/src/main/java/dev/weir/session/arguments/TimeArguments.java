package dev.weir.session.arguments;

import dev.weir.core.Remembered;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Literal;
import dev.weir.expressions.ParameterValues;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.changes.InsertedRows;
import dev.weir.planner.sql.Parameters;
import dev.weir.planner.sql.Sql;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Statement;
import dev.weir.session.Prepared;
import dev.weir.session.PreparedPlan;
import dev.weir.session.Session;
import dev.weir.session.TableChanges;
import dev.weir.session.arguments.TimeUses.Use;
import dev.weir.types.StructType;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses between the two readings of each {@link Argument}, by analysing its statement with slots
 * in their places. The latest choices are remembered while the tables stay the same. Thread-safe.
 */
public final class TimeArguments {

  private final Session session;

  private final Remembered<Key, Choice> choices = new Remembered<>(_ -> {});

  /** A statement of a script, and the names of the parameters that have two readings. */
  private record Key(String sql, int statement, Set<String> ambiguous) {}

  /** The parameters that are local times, for as long as a plan would be current. */
  private record Choice(Set<String> local, PreparedPlan validity) {}

  public TimeArguments(Session session) {
    this.session = session;
  }

  /** Returns the values for one statement of a script, which must be the next to run. */
  public List<Literal> choose(String sql, int statement, List<Argument> arguments) {

    ZoneId zone = session.zone().id();
    Key key = new Key(sql, statement, names(arguments, argument -> argument.isAmbiguous(zone)));
    Set<String> local = localNames(key, arguments);
    return IntStream.range(0, arguments.size())
        .mapToObj(at -> {
          Argument argument = arguments.get(at);
          return !key.ambiguous.contains(name(at))
              ? argument.usual()
              : local.contains(name(at)) ? argument.local() : argument.instant();
        })
        .toList();
  }

  private static String name(int index) {
    return Integer.toString(index + 1);
  }

  private static Set<String> names(List<Argument> arguments, Predicate<Argument> test) {
    return IntStream.range(0, arguments.size())
        .filter(at -> test.test(arguments.get(at)))
        .mapToObj(TimeArguments::name)
        .collect(Collectors.toCollection(HashSet::new));
  }

  private static ParameterValues values(
      List<Argument> arguments, Function<Argument, Literal> reading) {
    ParameterValues values = new ParameterValues();
    for (int at = 0; at < arguments.size(); at++) {
      values.set(name(at), reading.apply(arguments.get(at)));
    }
    return values;
  }

  private Set<String> localNames(Key key, List<Argument> arguments) {
    ParameterValues usual = values(arguments, Argument::usual);
    Choice known = choices.get(key);
    if (known != null && known.validity.takes(usual) && known.validity.isCurrent(session)) {
      return known.local;
    }
    PreparedPlan validity = new PreparedPlan(session, usual);
    Probe probe = new Probe(key);
    Set<String> local = findLocal(probe, key.ambiguous, arguments);
    if (probe.isRepeatable()) {
      validity.watch(probe.analysed);
      choices.put(key, key.sql, validity.heapBytes(), _ -> new Choice(local, validity));
    }
    return local;
  }

  private Set<String> findLocal(Probe probe, Set<String> slots, List<Argument> arguments) {
    ZoneId zone = session.zone().id();
    Set<String> days = names(arguments, argument -> argument.isDay() && argument.isAmbiguous(zone));
    if (slots.isEmpty()) {
      return days;
    }
    ParameterValues tried =
        values(
            arguments,
            argument -> argument.isAmbiguous(zone) ? argument.instant() : argument.usual());
    // Some arithmetic takes only a date.
    TimeUses uses =
        probe
            .run(tried, slots)
            .or(() -> probe.run(values(arguments, Argument::usual), slots))
            .orElse(null);
    if (uses == null) {
      return days;
    }
    // Those that meet local times are tried as such, which tells a timestamp_ntz from one that the
    // statement itself casts to a timestamp.
    Set<String> beside =
        slots.stream()
            .filter(name -> uses.of(name).contains(Use.LOCAL))
            .collect(Collectors.toSet());
    if (!beside.isEmpty()) {
      ParameterValues again = values(arguments, Argument::usual);
      beside.forEach(name -> again.set(name, arguments.get(Integer.parseInt(name) - 1).local()));
      probe
          .run(again, beside)
          .ifPresent(found -> {
            for (String name : beside) {
              if (found.of(name).contains(Use.RAISED) && !uses.of(name).contains(Use.ZONED)) {
                uses.of(name).remove(Use.LOCAL);
                uses.of(name).add(Use.ZONED);
              }
            }
          });
    }
    return slots.stream()
        .filter(name -> isLocal(name, uses.of(name), days.contains(name)))
        .collect(Collectors.toSet());
  }

  /** A column says more than a constant does. Fails if the statement needs both readings. */
  private static boolean isLocal(String name, Set<Use> uses, boolean isDay) {
    boolean inUtc = !isDay && uses.contains(Use.UTC_CLOCK);
    boolean local =
        uses.contains(Use.LOCAL)
            || (uses.contains(Use.READ) && !inUtc)
            || (isDay && uses.contains(Use.SHIFTED));
    boolean zoned =
        inUtc
            || uses.contains(Use.ZONED)
            || (uses.contains(Use.ZONED_CONSTANT) && !uses.contains(Use.LOCAL));
    if (local && zoned) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "Parameter %s is used both as an instant, beside a TIMESTAMP, and as a local date or time, and the two differ outside the session's time zone. Compute the value in Java and bind it with no arithmetic around it; or bind an Instant, or a LocalDate or LocalDateTime, which SQL takes in that zone."
              .formatted(name));
    }
    return !zoned && (local || isDay || uses.contains(Use.LOCAL_CONSTANT));
  }

  /** Analyses one statement, and keeps what the outcome depends on. */
  private final class Probe {
    final List<Relation> analysed = new ArrayList<>();
    private final Key key;
    private final Prepared.WatchedCatalog catalog = new Prepared.WatchedCatalog(session.catalog());
    private boolean failed;

    Probe(Key key) {
      this.key = key;
    }

    boolean isRepeatable() {
      return !failed && !catalog.namedFiles;
    }

    Optional<TimeUses> run(ParameterValues values, Set<String> slots) {
      failed = false;
      try {
        return switch (Sql.script(key.sql, new Parameters(values, slots::contains))
            .get(key.statement)) {
          case Statement.Rows rows -> uses(rows.query());
          case Statement.Explain explain -> uses(explain.rows().query());
          case Statement.CreateView view -> uses(view.query());
          case Statement.CreateTable table -> uses(table.query());
          case Statement.CacheTable cache -> uses(cache.query());
          case Statement.InsertDirectory insert -> uses(insert.query());
          case Statement.Insert insert -> uses(insert.query()).map(uses -> stored(insert, uses));
          case Statement.Modify change -> Optional.of(uses(change));
          default -> Optional.empty();
        };
      } catch (WeirException e) {
        if (e.code().category() != ErrorCode.Category.QUERY) {
          throw e;
        }
        // The statement is wrong, as running it will say, or needs a constant where a slot is.
        failed = true;
        return Optional.empty();
      }
    }

    private Relation analyze(QueryTree query) {
      analysed.add(session.analyze(query, catalog));
      return analysed.getLast();
    }

    private Optional<TimeUses> uses(@Nullable QueryTree query) {
      return Optional.ofNullable(query).map(tree -> new TimeUses(analyze(tree).plan()));
    }

    private TimeUses uses(Statement.Modify statement) {
      Relation rows = new TableChanges(session).actions(statement, catalog);
      analysed.add(rows);
      var _ = analyze(new QueryTree.Named(statement.table().parts(), statement.position()));
      TimeUses uses = new TimeUses(rows.plan());
      rows.columns().forEach(column -> uses.store(column, column.type(), false));
      return uses;
    }

    /** Adds that the query last analysed fills the columns of a table. */
    private TimeUses stored(Statement.Insert insert, TimeUses uses) {
      Relation rows = analysed.getLast();
      Relation target = analyze(new QueryTree.Named(insert.table().parts(), insert.position()));
      StructType table = target.schema();
      List<String> targets =
          new InsertedRows(insert, target.declarations(), rows::schema).targets();
      List<ColumnRef> columns = rows.columns();
      for (int at = 0; at < Math.min(columns.size(), targets.size()); at++) {
        uses.store(
            columns.get(at),
            table.field(table.fieldIndex(targets.get(at))).dataType(),
            insert.byName());
      }
      return uses;
    }
  }
}
