package dev.weir.expressions.function;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.kernel.ScalarEvaluator;
import dev.weir.expressions.kernel.Site;
import dev.weir.vectors.Member;
import dev.weir.vectors.NestedWriter;
import dev.weir.vectors.Views;
import java.util.List;

/**
 * Nested values are compared by their bytes, in which -0.0 and 0.0 differ. So one that may hold
 * either loses those signs on its way into a comparison, as in Spark.
 */
public final class NestedKeys {

  private NestedKeys() {}

  public static List<Definition> functions() {
    return List.of(
        new Definition(
            Builtin.WITHOUT_ZERO_SIGNS,
            1,
            1,
            all -> of(all.get(0)),
            (call, context) ->
                new ScalarEvaluator(call, NestedKeys::dropSigns, context, Member.of(call.type()))));
  }

  /** Returns an equal value, whose bytes are equal and ordered just as the values are. */
  public static Expression of(Expression value) {
    boolean needed =
        value.type().kind().isNested()
            && value.type().holdsFloats()
            && !(value instanceof Call call && call.is(Builtin.WITHOUT_ZERO_SIGNS));
    return needed ? Call.of(Builtin.WITHOUT_ZERO_SIGNS, List.of(value), value.type()) : value;
  }

  public static List<Expression> of(List<? extends Expression> values) {
    return values.stream().map(value -> of(value)).toList();
  }

  private static boolean dropSigns(Site site, long out, long value, long second, long third) {
    NestedWriter copy = site.startNested();
    copy.addEncoded(Views.data(value), Views.length(value));
    site.finishNested(out);
    site.open(out).dropZeroSigns(site.attachment(Member.class));
    // A long view has its first bytes twice.
    Views.point(out, Views.data(out), Views.length(out));
    return true;
  }
}
