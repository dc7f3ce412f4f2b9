package dev.weir.session.arguments;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.LambdaVariable;
import dev.weir.expressions.Literal;
import dev.weir.expressions.Parameter;
import dev.weir.expressions.Variable;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Follows the parameters of an analysed plan through its expressions and columns, to find which
 * kind of time each one meets. A nested value is followed as the list of its scalar parts.
 */
final class TimeUses {
  /** What a statement does with a parameter. */
  enum Use {
    /** It meets a timestamp that comes from a column. */
    ZONED,
    /** It meets a date, a timestamp_ntz or text that comes from a column. */
    LOCAL,
    ZONED_CONSTANT,
    LOCAL_CONSTANT,
    /** Its date or time of day is read, as by {@code hour} or {@code date_add}. */
    READ,
    /** An interval of fixed length is added to it. */
    SHIFTED,
    /** It meets what was read from the clock of a timestamp, as in {@code day(z) = day(?)}. */
    UTC_CLOCK,
    /** It and a local time are both cast to timestamps, and then compared or merged. */
    RAISED
  }

  private static final Set<String> EPOCH_COUNTS =
      Set.of("unix_seconds", "unix_millis", "unix_micros");

  private final Map<String, Set<Use>> uses = new HashMap<>();
  private final Map<Integer, List<Source>> sources = new HashMap<>();

  /**
   * What a scalar was computed from.
   *
   * @param times the parameters whose time it still has
   * @param read the parameters whose clock was read for it
   * @param kinds the kinds of the other times that it has
   * @param clocks the kinds of the other times whose clock was read for it
   * @param isRaised whether it has just been cast from a local time to a timestamp
   */
  private record Source(
      DataType type,
      Set<String> times,
      Set<String> read,
      Set<Use> kinds,
      Set<Use> clocks,
      boolean isRaised) {
    static Source of(DataType type, boolean isConstant) {
      return new Source(type, Set.of(), Set.of(), kindOf(type, isConstant), Set.of(), false);
    }

    static Source of(DataType type, List<Source> parts) {
      return new Source(
          type,
          all(parts, Source::times),
          all(parts, Source::read),
          all(parts, Source::kinds),
          all(parts, Source::clocks),
          false);
    }

    boolean holdsTime() {
      return !times.isEmpty() || !kinds.isEmpty();
    }
  }

  TimeUses(LogicalPlan plan) {
    var _ = Plans.bottomUp(plan, this::visit);
  }

  Set<Use> of(String parameter) {
    return uses.computeIfAbsent(parameter, _ -> EnumSet.noneOf(Use.class));
  }

  private void note(Set<String> parameters, Use use) {
    parameters.forEach(name -> of(name).add(use));
  }

  private LogicalPlan visit(LogicalPlan step) {
    switch (step) {
      case LogicalPlan.Extend extend -> define(extend.columns(), List.of(extend.values()));
      case LogicalPlan.Expand expand -> define(expand.columns(), expand.variants());
      case LogicalPlan.Union union -> define(union.columns(), union.values());
      case LogicalPlan.Generate generate -> {
        ColumnRef last = generate.columns().getLast();
        sources.put(last.index(), fit(follow(generate.value()), last.type()));
      }
      default -> Plans.expressions(step).forEach(this::follow);
    }
    return step;
  }

  private void define(List<ColumnRef> columns, List<List<Expression>> rows) {
    for (int at = 0; at < columns.size(); at++) {
      int column = at;
      List<List<Source>> values = rows.stream().map(row -> follow(row.get(column))).toList();
      sources.put(
          columns.get(at).index(),
          values.size() == 1
              ? values.getFirst()
              : fit(meetParts(values, true), columns.get(at).type()));
    }
  }

  /** Takes note that a column of the plan is stored in one of a type. */
  void store(ColumnRef column, DataType type, boolean byName) {
    store(follow(column), column.type(), type, byName);
  }

  private void store(List<Source> value, DataType from, DataType to, boolean byName) {
    if (!from.kind().isNested()) {
      Source column = Source.of(to, false);
      var _ = meet(List.of(value.getFirst(), column), false);
      if (to.kind() == DataType.Kind.STRING) {
        note(value.getFirst().times, Use.LOCAL);
      }
    } else if (from.kind() == to.kind()) {
      for (int at = 0; at < from.memberTypes().size(); at++) {
        int place =
            byName && from instanceof StructType given && to instanceof StructType wanted
                ? position(wanted, given.field(at).name())
                : at;
        if (place >= 0 && place < to.memberTypes().size()) {
          store(
              member(value, from, at),
              from.memberTypes().get(at),
              to.memberTypes().get(place),
              byName);
        }
      }
    }
  }

  private List<Source> follow(Expression value) {
    List<DataType> parts = parts(value.type());
    return switch (value) {
      case Parameter parameter ->
          parts.stream()
              .map(type ->
                  new Source(type, Set.of(parameter.name()), Set.of(), Set.of(), Set.of(), false))
              .toList();
      case ColumnRef column ->
          sources.getOrDefault(
              column.index(), parts.stream().map(type -> Source.of(type, false)).toList());
      case Literal _ -> parts.stream().map(type -> Source.of(type, true)).toList();
      case Variable _, LambdaVariable _ ->
          parts.stream().map(type -> Source.of(type, List.of())).toList();
      case Call call -> follow(call, parts);
    };
  }

  private List<Source> follow(Call call, List<DataType> parts) {
    List<List<Source>> arguments = new ArrayList<>();
    for (Expression argument : call.arguments()) {
      arguments.add(follow(argument));
    }
    if (call.type() instanceof StructType
        && call.arguments().stream()
            .map(Expression::type)
            .toList()
            .equals(call.type().memberTypes())) {
      return arguments.stream().flatMap(List::stream).toList();
    } else if (call.is(Builtin.FIELD)
        && element(call.argument(0).type()) instanceof StructType struct
        && call.argument(1) instanceof Literal name
        && position(struct, String.valueOf(name.value())) >= 0) {
      return fit(
          member(arguments.getFirst(), struct, position(struct, String.valueOf(name.value()))),
          call.type());
    }
    boolean isTest = call.type().kind() == DataType.Kind.BOOLEAN;
    List<Source> met = meetParts(arguments, isTest || parts.stream().anyMatch(TimeUses::isTime));
    if (call.isCast() && met.size() == parts.size()) {
      return IntStream.range(0, parts.size())
          .mapToObj(at -> cast(call, arguments.getFirst().get(at), parts.get(at)))
          .toList();
    } else if (isTest) {
      return List.of(Source.of(call.type(), false));
    } else if (parts.size() > 1 || met.size() > 1) {
      return fit(met, call.type());
    }
    return List.of(
        result(call, arguments.stream().flatMap(List::stream).toList(), parts.getFirst()));
  }

  private Source cast(Call call, Source from, DataType to) {
    boolean isText = from.type.kind() == DataType.Kind.STRING;
    if (to.kind() == DataType.Kind.TIMESTAMP && (isText || isLocal(from.type))) {
      Set<Use> kinds =
          isText && from.read.isEmpty()
              ? Set.of(isConstant(call) ? Use.LOCAL_CONSTANT : Use.LOCAL)
              : from.kinds;
      return new Source(to, from.times, from.read, kinds, from.clocks, true);
    } else if (to.kind() == DataType.Kind.TIMESTAMP_NTZ) {
      note(from.times, Use.LOCAL_CONSTANT);
    }
    return result(call, List.of(from), to);
  }

  private Source result(Call call, List<Source> arguments, DataType type) {
    Source all = Source.of(type, arguments);
    String name = call.function().sqlName();
    if (name.equals("from_utc_timestamp") || name.equals("to_utc_timestamp")) {
      note(all.times, name.equals("from_utc_timestamp") ? Use.ZONED : Use.LOCAL);
      return Source.of(type, isConstant(call));
    } else if (!isTime(type) && arguments.stream().filter(Source::holdsTime).count() > 1) {
      // The distance between two times is in no zone.
      return Source.of(type, false);
    } else if (name.equals("shift time") && !all.times.isEmpty()) {
      boolean isFixed = call.argument(1).type().kind() == DataType.Kind.DAY_TIME_INTERVAL;
      note(all.times, isFixed ? Use.SHIFTED : Use.READ);
    } else if (arguments.stream().anyMatch(argument -> isTime(argument.type))
        && readsClock(call, type)) {
      // A parameter that was merged with a column has that column's kind already.
      Set<String> read = new HashSet<>(all.read);
      if (!all.kinds.contains(Use.ZONED) && !all.kinds.contains(Use.LOCAL)) {
        note(all.times, Use.READ);
        read.addAll(all.times);
      }
      Set<Use> clocks = all.clocks.isEmpty() ? all.kinds : all.clocks;
      return new Source(
          type,
          Set.of(),
          read,
          read.isEmpty() ? kindOf(type, isConstant(call)) : Set.of(),
          clocks,
          false);
    }
    return isTime(type) && all.times.isEmpty() && all.read.isEmpty()
        ? new Source(type, Set.of(), Set.of(), kindOf(type, isConstant(call)), all.clocks, false)
        : all;
  }

  /** Returns whether what a call makes of a time would differ from zone to zone. */
  private static boolean readsClock(Call call, DataType result) {
    String name = call.function().sqlName();
    return isTime(result)
        ? result.kind() == DataType.Kind.DATE || name.startsWith("truncate to ")
        : !EPOCH_COUNTS.contains(name) && !(call.isCast() && result.kind().isNumeric());
  }

  /** Has values of one shape meet part by part. A smaller one meets every part. */
  private List<Source> meetParts(List<List<Source>> values, boolean takesAnyTime) {
    int width = values.stream().mapToInt(List::size).max().orElse(0);
    List<Source> met = new ArrayList<>();
    for (int at = 0; at < width; at++) {
      List<Source> parts = new ArrayList<>();
      for (List<Source> value : values) {
        parts.addAll(value.size() == width ? List.of(value.get(at)) : value);
      }
      met.add(meet(parts, takesAnyTime));
    }
    return met;
  }

  /**
   * Joins the sources of values that are used together, having noted what their parameters meet.
   *
   * @param takesAnyTime whether local times could have met as they are, so that a cast is the
   *     statement's own
   */
  private Source meet(List<Source> values, boolean takesAnyTime) {
    Source all = Source.of(values.getFirst().type, values);
    Set<String> readTimes = all(values, value -> isTime(value.type) ? value.read : Set.of());
    Set<String> raised =
        all(values, value -> value.isRaised && takesAnyTime ? value.times : Set.of());
    for (Source other : values) {
      for (Use kind : other.kinds) {
        boolean isZoned = kind == Use.ZONED || kind == Use.ZONED_CONSTANT;
        note(all.times, kind == Use.ZONED && !other.clocks.isEmpty() ? Use.UTC_CLOCK : kind);
        if (isZoned && other.clocks.isEmpty()) {
          note(readTimes, kind);
        } else if (kind == Use.LOCAL && other.isRaised) {
          note(raised, Use.RAISED);
        }
      }
    }
    if (all.clocks.contains(Use.ZONED)) {
      note(all.read, Use.UTC_CLOCK);
    }
    return all;
  }

  /** Gives sources the shape of a type. If theirs is another, any may be in each of its times. */
  private static List<Source> fit(List<Source> value, DataType type) {
    List<DataType> parts = parts(type);
    return IntStream.range(0, parts.size())
        .mapToObj(at ->
            Source.of(
                parts.get(at),
                value.size() == parts.size()
                    ? List.of(value.get(at))
                    : isTime(parts.get(at)) ? value : List.of()))
        .toList();
  }

  private static List<DataType> parts(DataType type) {
    return type.kind().isNested() && !type.memberTypes().isEmpty()
        ? type.memberTypes().stream().flatMap(member -> parts(member).stream()).toList()
        : List.of(type);
  }

  private static List<Source> member(List<Source> value, DataType type, int position) {
    List<DataType> members = type.memberTypes();
    int start = members.stream().limit(position).mapToInt(member -> parts(member).size()).sum();
    return value.subList(start, start + parts(members.get(position)).size());
  }

  private static int position(StructType struct, String field) {
    return IntStream.range(0, struct.size())
        .filter(at -> struct.field(at).name().equalsIgnoreCase(field))
        .findFirst()
        .orElse(-1);
  }

  private static DataType element(DataType type) {
    return type instanceof ArrayType ? element(type.memberTypes().getFirst()) : type;
  }

  private static <T> Set<T> all(List<Source> values, Function<Source, Set<T>> part) {
    return values.stream().flatMap(value -> part.apply(value).stream()).collect(Collectors.toSet());
  }

  private static Set<Use> kindOf(DataType type, boolean isConstant) {
    if (isLocal(type)) {
      return Set.of(isConstant ? Use.LOCAL_CONSTANT : Use.LOCAL);
    }
    return isTime(type) ? Set.of(isConstant ? Use.ZONED_CONSTANT : Use.ZONED) : Set.of();
  }

  private static boolean isConstant(Expression value) {
    return value instanceof Call call
        ? call.arguments().stream().allMatch(TimeUses::isConstant)
        : !(value instanceof ColumnRef);
  }

  private static boolean isTime(DataType type) {
    return type.kind() == DataType.Kind.TIMESTAMP || isLocal(type);
  }

  private static boolean isLocal(DataType type) {
    return type.kind() == DataType.Kind.DATE || type.kind() == DataType.Kind.TIMESTAMP_NTZ;
  }
}
