package dev.weir.expressions.function;

import dev.weir.expressions.Call;
import dev.weir.expressions.Nulls;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.MemberWise;
import dev.weir.expressions.kernel.ScalarEvaluator;
import dev.weir.expressions.kernel.Site;
import dev.weir.expressions.text.TextFormatter;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.vectors.Views;
import java.util.List;
import java.util.stream.IntStream;

/** A cast of a nested value: to text, or member by member. */
final class NestedCast {
  private NestedCast() {}

  static Evaluator compile(Call call, CompileContext context) {
    DataType from = call.argument(0).type();
    if (!call.type().kind().isNested()) {
      return new ScalarEvaluator(call, NestedCast::toText, context, from);
    }
    List<DataType> targets = call.type().memberTypes();
    return new MemberWise(
        call,
        IntStream.range(0, targets.size())
            .mapToObj(at ->
                Casts.cast(
                    MemberWise.member(from, at),
                    targets.get(at),
                    call.nulls() == Nulls.NULL_ON_ERROR))
            .toList(),
        context);
  }

  private static boolean toText(Site site, long out, long value, long second, long third) {
    // Members become objects, and then text that is several times as long as their bytes.
    site.checkText(4L * Views.length(value));
    DataType type = site.attachment(DataType.class);
    return site.put(
        out, DataTypes.StringType, TextFormatter.format(type, site.read(type, value), site.zone()));
  }
}
