package dev.weir.expressions.function.nested;

import static dev.weir.expressions.Effect.PURE;
import static dev.weir.expressions.Nulls.NULL_IF_FIRST;
import static dev.weir.expressions.function.Definition.ANY;
import static dev.weir.expressions.function.Definition.function;
import static java.util.Objects.requireNonNull;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Values;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.compose.MappedBatch;
import dev.weir.vectors.compose.OneColumn;
import dev.weir.vectors.compose.PairedBatch;
import dev.weir.vectors.nested.ValueSizes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The functions that give a struct with one field added, replaced or left out, at any depth. */
public final class StructEdits {
  /** Takes a struct, a value, and then the constant names that lead to the field. */
  public static final String WITH = "with field";

  /** Takes a struct, and then the constant names that lead to the field. */
  public static final String WITHOUT = "without field";

  private StructEdits() {}

  public static List<Definition> functions() {
    return List.of(
        new Definition(
            function(WITH, NULL_IF_FIRST, PURE),
            3,
            ANY,
            StructEdits::resolve,
            StructEdits::compile),
        new Definition(
            function(WITHOUT, NULL_IF_FIRST, PURE),
            2,
            ANY,
            StructEdits::resolve,
            StructEdits::compile));
  }

  /**
   * The change to one struct.
   *
   * @param sources for each field of the result, its old position; or the old number of fields, for
   *     the new one
   * @param within the position of the field that is itself changed, if there is an inner change
   */
  private record Edit(StructType type, List<Integer> sources, int within, @Nullable Edit inner) {
    static Edit of(DataType given, List<String> path, @Nullable DataType value) {
      if (!(given instanceof StructType struct)) {
        throw new WeirException(
            ErrorCode.TYPE_MISMATCH,
            "The field `%s` needs a struct to be in, not %s.".formatted(path.getFirst(), given));
      }
      int within = path.size() == 1 ? -1 : struct.fieldIndex(path.getFirst());
      Edit inner =
          within < 0
              ? null
              : of(struct.field(within).dataType(), path.subList(1, path.size()), value);
      DataType put = inner == null ? value : inner.type;
      List<StructField> fields = new ArrayList<>();
      List<Integer> sources = new ArrayList<>();
      for (int at = 0; at <= struct.size(); at++) {
        boolean named =
            at == struct.size()
                ? !sources.contains(at)
                : struct.field(at).name().equalsIgnoreCase(path.getFirst());
        if (named ? put != null : at < struct.size()) {
          fields.add(
              named
                  ? new StructField(path.getFirst(), requireNonNull(put), true)
                  : struct.field(at));
          sources.add(named ? struct.size() : at);
        }
      }
      if (fields.isEmpty()) {
        throw new WeirException(
            ErrorCode.INVALID_ARGUMENT,
            "Dropping `" + path.getFirst() + "` would leave a struct with no fields.");
      }
      return new Edit(new StructType(fields), sources, within, inner);
    }

    static Edit of(List<Expression> arguments, boolean hasValue) {
      return of(
          arguments.getFirst().type(),
          arguments.stream().skip(hasValue ? 2 : 1).map(name -> ((Literal) name).label()).toList(),
          hasValue ? arguments.get(1).type() : null);
    }
  }

  private static Expression resolve(Arguments arguments) {
    return arguments.call(
        NestedTypes.checked(Edit.of(arguments.all(), arguments.function().equals(WITH)).type),
        arguments.all());
  }

  /** Makes a vector from a struct, for the rows of a batch. */
  private interface Step {
    Vector apply(Vector struct, Batch input);
  }

  private static Evaluator compile(Call call, CompileContext context) {
    boolean hasValue = call.function().sqlName().equals(WITH);
    Evaluator operand = context.compile(call.argument(0));
    Step edit =
        compile(
            Edit.of(call.arguments(), hasValue),
            hasValue ? whereNotNull(call.argument(1), context) : null,
            context.workspace());
    return input -> {
      Vector edited = edit.apply(operand.evaluate(input), input);
      if (hasValue) {
        ValueSizes.account(edited, context.workspace());
      }
      return edited;
    };
  }

  private static Step compile(Edit edit, @Nullable Step value, Workspace workspace) {
    Step inner = edit.inner == null ? null : compile(edit.inner, value, workspace);
    PairedBatch extended = new PairedBatch();
    MappedBatch fields =
        new MappedBatch(edit.sources.stream().mapToInt(Integer::intValue).toArray());
    Vector result = new Vector(edit.type, workspace);
    return (struct, input) -> {
      Batch own = struct.members();
      Vector put =
          inner != null
              ? inner.apply(own.column(edit.within), input)
              : value != null ? value.apply(struct, input) : null;
      result.wrapStructs(
          fields.show(put == null ? own : extended.show(own, new OneColumn(put))), struct.nulls());
      return result;
    };
  }

  /** Computes a value only for the rows whose struct is not null. */
  private static Step whereNotNull(Expression value, CompileContext context) {
    Expression shifted =
        Expressions.replaceColumns(value, column -> column.withIndex(column.index() + 1));
    Expression test = new ColumnRef(0, "is null", DataTypes.BooleanType, false);

    Evaluator guarded =
        context.compile(
            Call.of(
                Builtin.CASE,
                List.of(test, new Literal(null, value.type()), shifted),
                value.type()));
    Vector flags = new Vector(DataTypes.BooleanType, context.workspace());
    PairedBatch scope = new PairedBatch();
    return (struct, input) -> {
      if (struct.nulls() != 0) {
        flags.wrap(input.size(), struct.nulls(), 0);
      } else {
        Values.setConstant(flags, input.size(), false);
      }
      return guarded.evaluate(scope.show(new OneColumn(flags), input));
    };
  }
}
