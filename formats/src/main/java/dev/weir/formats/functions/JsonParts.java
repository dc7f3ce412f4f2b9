package dev.weir.formats.functions;

import static dev.weir.expressions.Effect.PURE;
import static dev.weir.expressions.Nulls.MAY_BE_NULL;
import static dev.weir.expressions.function.Definition.function;
import static dev.weir.expressions.function.Signature.STRING;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.ParsedArgument;
import dev.weir.formats.json.BadJson;
import dev.weir.formats.json.JsonCursor;
import dev.weir.formats.json.JsonPath;
import dev.weir.formats.json.JsonPathTree;
import dev.weir.formats.json.JsonSyntax;
import dev.weir.formats.output.Bytes;
import dev.weir.memory.Raw;
import dev.weir.types.ArrayType;
import dev.weir.types.DataTypes;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Vector;
import dev.weir.vectors.VectorBatch;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.compose.VectorList;
import dev.weir.vectors.nested.VectorBuilder;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** The functions that take parts out of JSON text, and give null for text that is not JSON. */
final class JsonParts {
  private static final Set<JsonSyntax> SYNTAX =
      Set.of(JsonSyntax.SINGLE_QUOTES, JsonSyntax.CONTROL_CHARACTERS);

  private JsonParts() {}

  static List<Definition> functions() {
    return List.of(
        new Definition(
            Builtin.JSON_PATH,
            2,
            2,
            all -> all.call(STRING, all.string(0), all.string(1)),
            JsonParts::compilePath),
        new Definition(
            Builtin.JSON_PATHS, 2, Definition.ANY, JsonParts::strings, JsonParts::compilePaths),
        // What json_tuple gives: a struct with a field for each name after the text.
        new Definition(
            function("json fields", MAY_BE_NULL, PURE),
            2,
            Definition.ANY,
            JsonParts::strings,
            Fields::new),
        new Definition(
            function("json_array_length", MAY_BE_NULL, PURE),
            1,
            1,
            all -> all.call(DataTypes.IntegerType, all.string(0)),
            (call, context) -> compileMembers(call, '[', context)),
        new Definition(
            function("json_object_keys", MAY_BE_NULL, PURE),
            1,
            1,
            all -> all.call(new ArrayType(STRING), all.string(0)),
            (call, context) -> compileMembers(call, '{', context)));
  }

  private static Expression strings(Arguments arguments) {
    StructType fields =
        new StructType(
            IntStream.range(0, arguments.size() - 1)
                .mapToObj(at -> new StructField("c" + at, STRING, true))
                .toList());
    return arguments.call(
        fields, IntStream.range(0, arguments.size()).mapToObj(arguments::string).toList());
  }

  private static Optional<JsonPath> path(Expression constant) {
    return ((Literal) constant).value() instanceof String text
        ? JsonPath.parse(text)
        : Optional.empty();
  }

  private static Evaluator compilePaths(Call call, CompileContext context) {
    Workspace workspace = context.workspace();
    int count = call.arguments().size() - 1;
    Evaluator operand = context.compile(call.argument(0));
    VectorBatch fields =
        new VectorBatch(
            new StructType(Collections.nCopies(count, new StructField("path", STRING, true))),
            workspace);
    JsonPathTree tree =
        new JsonPathTree(
            call.arguments().stream().skip(1).map(JsonParts::path).toList(),
            new JsonCursor(SYNTAX, workspace),
            fields.column(0).heap(),
            new Bytes(workspace));
    Vector result = new Vector(call.type(), workspace);
    return input -> {
      Vector texts = operand.evaluate(input);
      int rows = input.size();
      for (int at = 0; at < count; at++) {
        fields.column(at).start(rows);
      }
      for (int row = 0; row < rows; row++) {
        long offset = (long) row * Views.BYTES;
        for (int at = 0; at < count; at++) {
          tree.aim(at, fields.column(at).values() + offset);
        }
        Views.checkIfLong(texts.values() + offset, workspace.cancellation());
        if (!texts.isNull(row)) {
          tree.search(texts.values() + offset);
        }
        for (int at = 0; at < count; at++) {
          if (texts.isNull(row) || !tree.hasFound(at)) {
            fields.column(at).setNull(row);
          }
        }
      }
      if (call.is(Builtin.JSON_PATH)) {
        return fields.column(0);
      }
      result.wrapStructs(fields.resize(rows), 0);
      return result;
    };
  }

  private static Evaluator compilePath(Call call, CompileContext context) {
    if (call.argument(1) instanceof Literal) {
      return compilePaths(call, context);
    }
    Workspace workspace = context.workspace();
    Evaluator paths = context.compile(call.argument(1));
    VectorBuilder found = new VectorBuilder(STRING, workspace);
    JsonCursor in = new JsonCursor(SYNTAX, workspace);
    Bytes scratch = new Bytes(workspace);
    ParsedArgument<JsonPathTree> trees =
        ParsedArgument.pattern(
            workspace,
            text -> new JsonPathTree(List.of(JsonPath.parse(text)), in, found.heap(), scratch));
    VectorList given = new VectorList(1);
    Evaluator rows =
        TextRows.reading(
            call,
            found,
            text -> {
              int row = found.size();
              // The text under a null is empty, and so no path.
              JsonPathTree tree = trees.of(given.column(0).values() + (long) row * Views.BYTES);
              tree.aim(0, found.add(1));
              tree.search(text);
              if (!tree.hasFound(0)) {
                found.truncate(row);
                found.addNull();
              }
            },
            context);
    return input -> {
      given.set(0, paths.evaluate(input));
      return rows.evaluate(input);
    };
  }

  /** Counts the elements of an array, or lists the names of an object. */
  private static Evaluator compileMembers(Call call, char open, CompileContext context) {
    JsonCursor in = new JsonCursor(SYNTAX, context.workspace());
    VectorBuilder values = new VectorBuilder(call.type(), context.workspace());
    char close = (char) (open + 2);
    return TextRows.reading(
        call,
        values,
        text -> {
          int row = values.size();
          try {
            if (in.open(text).peek() != open) {
              values.addNull();
              return;
            }
            int count = 0;
            for (boolean more = in.enter(close); more; more = in.more(close), count++) {
              if (open == '{') {
                in.name();
                in.view(values.member(0).add(1), values.member(0).heap());
              }
              in.skip();
            }
            if (open == '{') {
              values.endList();
            } else {
              Raw.putInt(values.add(1), count);
            }
          } catch (BadJson _) {
            values.truncate(row);
            values.addNull();
          }
        },
        context);
  }

  /**
   * The values of some names in an object, as text. Of a name that comes twice, the last counts.
   */
  private static final class Fields implements Evaluator {
    private final List<Evaluator> operands;
    private final Vector[] names;
    private final JsonCursor in;
    private final Bytes text;
    private final VectorBuilder values;
    private final Evaluator rows;
    private final boolean[] wanted;

    Fields(Call call, CompileContext context) {
      operands = call.arguments().stream().skip(1).map(context::compile).toList();
      names = new Vector[operands.size()];
      wanted = new boolean[names.length];
      in = new JsonCursor(SYNTAX, context.workspace());
      text = new Bytes(context.workspace());
      values = new VectorBuilder(call.type(), context.workspace());
      rows = TextRows.reading(call, values, this::read, context);
    }

    @Override
    public Vector evaluate(Batch input) {
      Arrays.setAll(names, at -> operands.get(at).evaluate(input));
      return rows.evaluate(input);
    }

    private void read(long view) {
      int row = values.size();
      try {
        for (boolean more = in.open(view).peek() == '{' && in.enter('}');
            more;
            more = in.more('}')) {
          in.name();
          readField(row);
        }
      } catch (BadJson _) {
        values.truncate(row);
      }
      for (int at = 0; at < names.length; at++) {
        if (values.member(at).size() == row) {
          values.member(at).addNull();
        }
      }
      values.add(1);
    }

    private void readField(int row) {
      boolean any = false;
      for (int at = 0; at < names.length; at++) {
        wanted[at] = !names[at].isNull(row) && in.is(names[at].values() + (long) row * Views.BYTES);
        any |= wanted[at];
      }
      int first = in.peek();
      if (!any || first == 'n') {
        in.skip();
        return;
      }
      text.clear();
      if (in.isString(first)) {
        in.string();
      } else {
        in.copy(text, false);
      }
      for (int at = 0; at < names.length; at++) {
        VectorBuilder field = values.member(at);
        if (wanted[at]) {
          field.truncate(row);
          if (in.isString(first)) {
            in.view(field.add(1), field.heap());
          } else {
            Views.copy(field.add(1), text.address(), Math.toIntExact(text.size()), field.heap());
          }
        }
      }
    }
  }
}
