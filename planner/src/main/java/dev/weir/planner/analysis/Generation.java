package dev.weir.planner.analysis;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.registry.FunctionList;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.Rewrite;
import dev.weir.planner.scope.Deferred;
import dev.weir.planner.scope.Field;
import dev.weir.planner.syntax.Labels;
import dev.weir.planner.syntax.Limits;
import dev.weir.planner.syntax.Origin;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Term;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.MapType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A call of {@code explode} or its kin, which gives a row for each member of a value. Those that
 * give several columns are written as {@code inline}, of an array of structs.
 *
 * @param made the position, and the element or the key and the value
 * @param shown the columns that the function gives
 * @param fields what each of those is, if they are fields of the element; and else nothing
 */
record Generation(
    Expression value,
    List<ColumnRef> made,
    List<ColumnRef> shown,
    List<Expression> fields,
    boolean outer)
    implements Deferred.Step {

  static boolean isOne(String function) {
    return !function.equals("range") && FunctionList.TABLE_FUNCTIONS.contains(function);
  }

  /** Returns every column that it adds. */
  List<ColumnRef> all() {
    return fields.isEmpty() ? made : Plans.joined(made, shown);
  }

  /** Resolves a select item if it is a call of one, under any names that it was given. */
  static @Nullable Generation of(Term item, TermResolver resolver) {
    Term call = item;
    List<String> names = null;
    if (item instanceof Term.Alias alias) {
      call = alias.operand();
      names = List.of(alias.name());
    } else if (item instanceof Term.Apply several && several.function().equals(Term.Apply.NAMES)) {
      call = several.arguments().getFirst();
      names = several.arguments().stream().skip(1).map(Labels::of).toList();
      if (!(call instanceof Term.Apply named && isOne(named.function()))) {
        throw item.position()
            .error(
                ErrorCode.INVALID_QUERY,
                "Only a function that gives rows, such as explode, can be given several names.");
      }
    }
    return call instanceof Term.Apply apply && isOne(apply.function())
        ? of(apply, names, false, resolver)
        : null;
  }

  private static Generation of(
      Term.Apply call, @Nullable List<String> names, boolean keepsEmpty, TermResolver resolver) {
    List<Expression> arguments = resolver.arguments(call);
    Expression value =
        call.position()
            .locate(() ->
                collection(
                    new Arguments(resolver.analyzer().functions(), call.function(), arguments)));
    DataType type = value.type();
    boolean outer = keepsEmpty || call.function().endsWith("_outer");
    boolean inlines = !call.function().contains("explode");
    int hidden = call.function().startsWith("pos") ? 0 : 1;
    List<String> own =
        type instanceof MapType ? List.of("pos", "key", "value") : List.of("pos", "col");
    List<String> usual =
        inlines
            ? List.of(((StructType) type.memberTypes().getFirst()).fieldNames())
            : own.subList(hidden, own.size());
    if (names != null && names.size() != usual.size()) {
      throw call.position()
          .error(
              ErrorCode.INVALID_QUERY,
              "`%s` gives %d columns, but has %d names."
                  .formatted(call.function(), usual.size(), names.size()));
    }
    List<String> given = names == null ? usual : names;
    ColumnIds ids = resolver.analyzer().ids();
    // Fields are found by their names, which may repeat.
    Expression source =
        inlines && Set.copyOf(usual).size() < usual.size() ? numbered(value) : value;
    List<ColumnRef> made = new ArrayList<>();
    for (int at = 0; at < own.size(); at++) {
      made.add(
          ids.column(
              inlines || at < hidden ? own.get(at) : given.get(at - hidden),
              at == 0 ? DataTypes.IntegerType : source.type().memberTypes().get(at - 1),
              outer || at > 0));
    }
    if (!inlines) {
      return new Generation(source, made, made.subList(hidden, made.size()), List.of(), outer);
    }
    List<Expression> fields =
        Stream.of(((StructType) made.getLast().type()).fieldNames())
            .map(name -> Structs.field(made.getLast(), name))
            .toList();
    List<ColumnRef> shown =
        IntStream.range(0, fields.size())
            .mapToObj(at -> ids.column(given.get(at), fields.get(at).type(), true))
            .toList();
    return new Generation(source, made, shown, fields, outer);
  }

  private static Expression numbered(Expression structs) {
    List<DataType> types = structs.type().memberTypes().getFirst().memberTypes();
    return Casts.cast(
        structs,
        new ArrayType(
            new StructType(
                IntStream.range(0, types.size())
                    .mapToObj(at -> new StructField("col" + at, types.get(at), true))
                    .toList())));
  }

  /** Returns the array or map whose members a call gives. */
  private static Expression collection(Arguments call) {
    if (call.function().equals("stack")) {
      return stacked(call);
    }
    if (call.function().equals("json_tuple")) {
      Arguments.checkCount(call.function(), call.size(), 2, Definition.ANY);
      return call.apply("array", call.apply("json fields", call.all()));
    }
    boolean inlines = call.function().startsWith("inline");
    boolean fits =
        call.size() == 1
            && (inlines
                ? call.type(0) instanceof ArrayType(StructType struct) && struct.size() > 0
                : call.type(0) instanceof ArrayType || call.type(0) instanceof MapType);
    if (!fits) {
      throw new WeirException(
          ErrorCode.TYPE_MISMATCH,
          "`"
              + call.function()
              + "` takes one "
              + (inlines ? "array of structs." : "array or map."));
    }
    return call.get(0);
  }

  /** Deals values out to some number of rows, the last of which are filled with nulls. */
  private static Expression stacked(Arguments call) {
    Arguments.checkCount(call.function(), call.size(), 2, Definition.ANY);
    if (!(call.get(0) instanceof Literal(Integer rows, DataType _)) || rows < 1) {
      throw call.mismatch("needs a constant number of rows above 0");
    }
    int width = Math.ceilDiv(call.size() - 1, rows);
    Limits.checkParts((long) rows * width);
    List<Expression> structs = new ArrayList<>();
    for (int row = 0; row < rows; row++) {
      List<Expression> pairs = new ArrayList<>();
      for (int at = 0; at < width; at++) {
        int position = 1 + row * width + at;
        pairs.addAll(
            List.of(
                Literal.of("col" + at),
                position < call.size() ? call.get(position) : Literal.NULL));
      }
      structs.add(call.apply("named_struct", pairs));
    }
    return call.apply("array", structs);
  }

  /** Analyses a LATERAL VIEW, or with an input of no columns a table function. */
  static Relation view(Relation input, QueryTree.LateralView view, Analyzer analyzer) {
    TermResolver resolver =
        analyzer.resolver(input.fields(), false, "in " + view.call().function());
    if (!isOne(view.call().function())) {
      var _ = resolver.resolve(view.call());
      throw view.call()
          .position()
          .error(
              ErrorCode.INVALID_QUERY,
              "LATERAL VIEW takes a function that gives rows, such as explode.");
    }
    Generation rows = of(view.call(), view.columns(), view.outer(), resolver);
    List<Field> fields = new ArrayList<>(input.fields());
    rows.shown.forEach(column ->
        fields.add(
            new Field(
                column.name(),
                view.name() == null ? List.of() : List.of(view.name()),
                column,
                new Origin(null),
                Field.Visibility.VISIBLE)));
    return input.then(
        rows.over(
            resolver.clause().deferred().attach(input.plan(), rows.reads(), Rewrite.NONE),
            Rewrite.NONE),
        fields,
        analyzer.ids());
  }

  @Override
  public List<Expression> reads() {
    return List.of(value);
  }

  @Override
  public LogicalPlan over(LogicalPlan input, Rewrite rewrite) {
    LogicalPlan rows = new LogicalPlan.Generate(input, rewrite.apply(value), made, outer);
    return fields.isEmpty() ? rows : new LogicalPlan.Extend(rows, shown, fields);
  }
}
