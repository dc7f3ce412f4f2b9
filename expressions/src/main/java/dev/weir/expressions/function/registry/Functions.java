package dev.weir.expressions.function.registry;

import dev.weir.core.NearMatch;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.ScalarFunction;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.Comparisons;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.FunctionContext;
import dev.weir.expressions.function.FunctionFamily;
import dev.weir.expressions.function.LackingFunctions;
import dev.weir.expressions.function.NestedKeys;
import dev.weir.expressions.function.aggregate.Aggregates;
import dev.weir.expressions.function.aggregate.Percentiles;
import dev.weir.expressions.function.aggregate.Windows;
import dev.weir.expressions.function.logic.Conditionals;
import dev.weir.expressions.function.logic.Control;
import dev.weir.expressions.function.logic.Extremes;
import dev.weir.expressions.function.logic.Membership;
import dev.weir.expressions.function.logic.RowFunctions;
import dev.weir.expressions.function.nested.ArrayEdits;
import dev.weir.expressions.function.nested.ArrayOrder;
import dev.weir.expressions.function.nested.ArraySearches;
import dev.weir.expressions.function.nested.ArraySets;
import dev.weir.expressions.function.nested.FieldsByName;
import dev.weir.expressions.function.nested.HigherOrder;
import dev.weir.expressions.function.nested.Maps;
import dev.weir.expressions.function.nested.NestedAccess;
import dev.weir.expressions.function.nested.NestedMaking;
import dev.weir.expressions.function.nested.StructEdits;
import dev.weir.expressions.function.numbers.Arithmetic;
import dev.weir.expressions.function.numbers.Bits;
import dev.weir.expressions.function.numbers.Mathematics;
import dev.weir.expressions.function.numbers.RandomNumbers;
import dev.weir.expressions.function.numbers.Rounding;
import dev.weir.expressions.function.strings.CharacterSets;
import dev.weir.expressions.function.strings.Ciphers;
import dev.weir.expressions.function.strings.Encodings;
import dev.weir.expressions.function.strings.Formatting;
import dev.weir.expressions.function.strings.Hashes;
import dev.weir.expressions.function.strings.Masks;
import dev.weir.expressions.function.strings.PatternedNumbers;
import dev.weir.expressions.function.strings.Patterns;
import dev.weir.expressions.function.strings.RegularExpressions;
import dev.weir.expressions.function.strings.Searches;
import dev.weir.expressions.function.strings.Strings;
import dev.weir.expressions.function.strings.Texts;
import dev.weir.expressions.function.strings.Urls;
import dev.weir.expressions.function.strings.Words;
import dev.weir.expressions.function.time.DateArithmetic;
import dev.weir.expressions.function.time.DateConversions;
import dev.weir.expressions.function.time.DateFields;
import dev.weir.expressions.function.time.IntervalArithmetic;
import dev.weir.expressions.function.time.Intervals;
import dev.weir.expressions.function.time.TimeBuckets;
import dev.weir.expressions.function.time.TimeOperators;
import dev.weir.expressions.function.time.TimeSequences;
import dev.weir.expressions.function.time.TimeShifts;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.JavaEvaluator;
import dev.weir.expressions.time.Zone;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The registry. Names are in lower case, and operators go by their symbols. */
public final class Functions implements FunctionContext {
  public static final Functions BUILT_IN = new Functions();

  /** A name is looked for in each family in turn, so the most used come first. */
  private static final List<Family> FAMILIES =
      Stream.concat(
              Stream.of(
                  new Family(
                      "comparison",
                      () ->
                          List.of(
                              Comparisons.functions(),
                              Membership.functions(),
                              Extremes.functions())),
                  new Family("conditions and nulls", () -> List.of(Conditionals.functions())),
                  new Family("types", () -> List.of(Casts.functions())),
                  new Family(
                      "arithmetic", () -> List.of(Arithmetic.functions(), Rounding.functions())),
                  new Family("rows", () -> List.of(RowFunctions.functions(), Control.functions())),
                  new Family(
                      "patterns",
                      () -> List.of(Patterns.functions(), RegularExpressions.functions())),
                  new Family("parts of dates", () -> List.of(DateFields.functions())),
                  new Family(
                      "date arithmetic",
                      () ->
                          List.of(
                              DateArithmetic.functions(),
                              Intervals.functions(),
                              IntervalArithmetic.functions(),
                              TimeShifts.functions(),
                              TimeBuckets.functions())),
                  new Family(
                      "making and formatting dates", () -> List.of(DateConversions.functions())),
                  new Family(
                      "strings",
                      () ->
                          List.of(
                              Strings.functions(),
                              Searches.functions(),
                              Texts.functions(),
                              Formatting.functions(),
                              PatternedNumbers.functions(),
                              Masks.functions(),
                              Words.functions(),
                              Urls.functions())),
                  new Family(
                      "mathematics",
                      () ->
                          List.of(
                              Mathematics.functions(),
                              Percentiles.functions(),
                              RandomNumbers.functions())),
                  new Family("bits", () -> List.of(Bits.functions())),
                  new Family(
                      "encodings and hashes",
                      () ->
                          List.of(
                              Encodings.functions(),
                              CharacterSets.functions(),
                              Ciphers.functions(),
                              Hashes.functions())),
                  new Family(
                      "arrays, maps and structs",
                      () ->
                          List.of(
                              NestedKeys.functions(),
                              List.of(FieldsByName.definition()),
                              NestedMaking.functions(),
                              TimeSequences.functions(),
                              NestedAccess.functions(),
                              ArraySearches.functions(),
                              ArrayOrder.functions(),
                              ArraySets.functions(),
                              ArrayEdits.functions(),
                              Maps.functions(),
                              StructEdits.functions())),
                  new Family("lambdas", () -> List.of(HigherOrder.functions()))),
              ServiceLoader.load(FunctionFamily.class, Functions.class.getClassLoader()).stream()
                  .map(ServiceLoader.Provider::get)
                  .map(added -> new Family(added.name(), () -> List.of(added.functions()))))
          .toList();

  private static @Nullable Definition find(String name) {
    for (Family family : FAMILIES) {
      Definition function = family.definitions().get(name);
      if (function != null) {
        return function;
      }
    }
    return null;
  }

  private static Stream<Definition> all() {
    return FAMILIES.stream().flatMap(family -> family.definitions().values().stream());
  }

  /** Returns the names of the scalar functions and operators, by their kind. */
  public static Map<String, List<String>> families() {
    Map<String, List<String>> names = new LinkedHashMap<>();
    for (Family family : FAMILIES) {
      // A name with a space is a step of other functions, which no query can write.
      names.put(
          family.name(),
          family.definitions().keySet().stream()
              .filter(name -> !name.contains(" "))
              .sorted()
              .toList());
    }
    return names;
  }

  private Functions() {}

  public static Expression call(Builtin function, Expression... arguments) {
    return call(function.sqlName(), arguments);
  }

  public static Expression call(String name, Expression... arguments) {
    return call(name, List.of(arguments));
  }

  public static Expression call(String name, List<Expression> arguments) {
    return BUILT_IN.resolve(name, arguments);
  }

  @Override
  public Expression resolve(String name, List<Expression> arguments) {
    Definition function = find(name);
    if (function == null) {
      LackingFunctions.refuse(name);
      Set<String> names = new TreeSet<>(all().map(Definition::name).toList());
      names.addAll(Aggregates.names());
      names.addAll(Windows.names());
      names.removeIf(known -> !known.matches("\\w+"));
      throw new WeirException(
          ErrorCode.UNKNOWN_FUNCTION,
          "There is no function `"
              + name
              + "`."
              + NearMatch.find(name, names)
                  .map(near -> " Did you mean `" + near + "`?")
                  .orElse(" SHOW FUNCTIONS lists those that there are."));
    }
    Arguments.checkCount(name, arguments.size(), function.least(), function.most());
    return Control.once(
        arguments,
        given -> {
          Arguments all = new Arguments(this, name, given);
          return TimeOperators.resolve(all).orElseGet(() -> function.resolver().resolve(all));
        });
  }

  @Override
  public ScalarFunction descriptor(String name) {
    return implementation(name).function();
  }

  private static Definition.Implementation implementation(String name) {
    return Objects.requireNonNull(Objects.requireNonNull(find(name)).implementation());
  }

  /** Returns every function that a call can apply, but for those that callers write. */
  public static List<ScalarFunction> descriptors() {
    return all()
        .flatMap(each -> Stream.ofNullable(each.implementation()))
        .map(Definition.Implementation::function)
        .toList();
  }

  static Optional<String> argumentCounts(String name) {
    return Optional.ofNullable(find(name))
        .filter(function -> function.least() > 0 || function.most() != Definition.ANY)
        .map(function -> Arguments.counts(function.least(), function.most()));
  }

  /** Returns whether a name is that of a function of any kind. */
  public static boolean isBuiltIn(String name) {
    // The scalars come last, since a name that is not among them has every family defined.
    return Aggregates.names().contains(name)
        || Windows.names().contains(name)
        || name.startsWith("grouping")
        || name.equals("input_file_name")
        || find(name) != null;
  }

  /** Makes the evaluator of a call that this registry resolved. */
  public static Evaluator compile(Call call, CompileContext context) {
    return call.function() instanceof ScalarFunction.UserDefined own
        ? new JavaEvaluator(call, own.code().handle(), context)
        : compileInZone(call, context);
  }

  /** An evaluator may make casts and read options of its own, which are then in the call's zone. */
  private static Evaluator compileInZone(Call call, CompileContext context) {
    Definition.Compiler compiler = implementation(call.function().sqlName()).compiler();
    return call.zone().equals(Zone.current())
        ? compiler.compile(call, context)
        : call.zone().bind(() -> compiler.compile(call, context));
  }
}
