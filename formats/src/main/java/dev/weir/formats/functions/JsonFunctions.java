package dev.weir.formats.functions;

import static dev.weir.expressions.Effect.MAY_FAIL;
import static dev.weir.expressions.Effect.PURE;
import static dev.weir.expressions.Nulls.MAY_BE_NULL;
import static dev.weir.expressions.Nulls.NULL_IF_FIRST;
import static dev.weir.expressions.function.Definition.function;
import static dev.weir.expressions.function.Signature.STRING;

import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.FunctionFamily;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.formats.Leniency;
import dev.weir.formats.Options;
import dev.weir.formats.TimeFormats;
import dev.weir.formats.json.BadJson;
import dev.weir.formats.json.JsonCursor;
import dev.weir.formats.json.JsonGuess;
import dev.weir.formats.json.JsonReader;
import dev.weir.formats.json.JsonSyntax;
import dev.weir.formats.text.JsonWriter;
import dev.weir.types.DataType;
import dev.weir.types.MapType;
import dev.weir.types.StructType;
import dev.weir.vectors.Values;
import dev.weir.vectors.Views;
import dev.weir.vectors.nested.VectorBuilder;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The functions of JSON text. */
public final class JsonFunctions implements FunctionFamily {
  private static final List<String> WRITING =
      List.of(
          "dateFormat",
          "timestampFormat",
          "timestampNTZFormat",
          "timeZone",
          "ignoreNullFields",
          "pretty",
          "sortKeys");

  @Override
  public String name() {
    return "JSON";
  }

  @Override
  public List<Definition> functions() {
    return Stream.concat(
            Stream.of(
                new Definition(
                    function("from_json", MAY_BE_NULL, MAY_FAIL),
                    2,
                    3,
                    JsonFunctions::parsed,
                    JsonFunctions::compileParse),
                new Definition(
                    function("to_json", NULL_IF_FIRST, PURE),
                    1,
                    2,
                    JsonFunctions::written,
                    (call, context) ->
                        TextRows.writing(
                            call.argument(0),
                            new JsonWriter(style(call.arguments()), context.workspace())::add,
                            context)),
                new Definition(
                    function("schema_of_json", NULL_IF_FIRST, MAY_FAIL),
                    1,
                    2,
                    JsonFunctions::described,
                    JsonFunctions::compileSchema)),
            JsonParts.functions().stream())
        .toList();
  }

  private static JsonReader.Rules rules(List<Expression> arguments, int position) {
    Options options = new Options("JSON", Options.given(arguments, position), JsonSyntax.options());
    return new JsonReader.Rules(
        JsonReader.Fit.SPARK,
        TimeFormats.of(options),
        Leniency.ofFunction(options),
        JsonSyntax.of(options, Set.of(JsonSyntax.SINGLE_QUOTES, JsonSyntax.NOT_FINITE)));
  }

  private static Expression parsed(Arguments arguments) {
    DataType type = TextRows.schema(arguments);
    if (!hasTextKeys(type)) {
      throw arguments.mismatch("can read only maps whose keys are strings");
    }
    Leniency leniency = rules(arguments.all(), 2).leniency();
    var _ = type instanceof StructType struct ? leniency.placeIn(struct) : -1;
    return arguments.zonedCall(type, TextRows.onText(arguments)).failsOnlyIf(leniency.fails());
  }

  private static boolean hasTextKeys(DataType type) {
    return !(type instanceof MapType map && !map.keyType().equals(STRING))
        && type.memberTypes().stream().allMatch(JsonFunctions::hasTextKeys);
  }

  private static Evaluator compileParse(Call call, CompileContext context) {
    JsonReader.Rules rules = rules(call.arguments(), 2);
    JsonReader reader = new JsonReader(call.type(), call.type(), rules, context.workspace());
    VectorBuilder values = reader.values();
    return TextRows.reading(
        call,
        values,
        text -> {
          int row = values.size();
          try {
            if (reader.in.open(text).atEnd()) {
              values.addNull();
              return;
            }
            if (reader.readAny()) {
              return;
            }
          } catch (BadJson e) {
            if (rules.leniency().fails()) {
              throw TextRows.malformed(call, text, String.valueOf(e.getMessage()));
            }
            reader.addUnread(row);
          }
          reader.setCorrupt(Views.data(text), Views.length(text));
        },
        context);
  }

  private static JsonWriter.Style style(List<Expression> arguments) {
    return JsonWriter.Style.of(new Options("JSON", Options.given(arguments, 1), WRITING), true);
  }

  private static Expression written(Arguments arguments) {
    if (!arguments.type(0).kind().isNested()) {
      throw arguments.mismatch("needs a struct, an array or a map, not " + arguments.type(0));
    }
    var _ = style(arguments.all());
    return arguments.zonedCall(STRING, arguments.all());
  }

  private static Expression described(Arguments arguments) {
    var _ = rules(arguments.all(), 1);
    return arguments.call(STRING, TextRows.onText(arguments));
  }

  private static Evaluator compileSchema(Call call, CompileContext context) {
    JsonCursor in = new JsonCursor(rules(call.arguments(), 1).syntax(), context.workspace());
    VectorBuilder types = new VectorBuilder(STRING, context.workspace());
    return TextRows.reading(
        call,
        types,
        text -> {
          JsonGuess guess = new JsonGuess();
          try {
            if (!in.open(text).atEnd()) {
              guess.see(in);
            }
          } catch (BadJson e) {
            throw TextRows.malformed(call, text, String.valueOf(e.getMessage()));
          }
          Values.write(STRING, guess.sparkType(), types.add(1), types.heap());
        },
        context);
  }
}
