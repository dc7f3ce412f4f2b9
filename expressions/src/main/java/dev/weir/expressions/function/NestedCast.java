package dev.weir.expressions.function;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Literal;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.ScalarEvaluator;
import dev.weir.expressions.kernel.Site;
import dev.weir.expressions.text.TextFormatter;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.MapType;
import dev.weir.types.StructType;
import dev.weir.vectors.Member;
import dev.weir.vectors.NestedCursor;
import dev.weir.vectors.NestedWriter;
import dev.weir.vectors.Views;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A cast of a nested value or of one of its members: to text, or member by member. */
final class NestedCast {
  private final Member from;
  private final Member to;
  private final boolean lenient;
  private final boolean isKey;
  private final List<NestedCast> members = new ArrayList<>();

  /** Null if the member is nested on both sides, or needs no converting. */
  private final @Nullable Scalar conversion;

  private NestedCast(Member from, Member to, boolean lenient, boolean isKey) {
    this.from = from;
    this.to = to;
    this.lenient = lenient;
    this.isKey = isKey;
    boolean same = from.type.equals(to.type) || from.type.kind() == DataType.Kind.VOID;
    if (same || to.type.kind().isNested()) {
      conversion = null;
      for (int at = 0; !same && at < to.type.memberTypes().size(); at++) {
        members.add(
            new NestedCast(
                from.member(at), to.member(at), lenient, at == 0 && to.type instanceof MapType));
      }
    } else if (from.type.kind().isNested()) {
      conversion = (site, out, value, _, _) -> toText(site, out, from.type, value);
    } else {
      conversion =
          Conversions.operation(
              Call.of(Builtin.CAST, List.of(new Literal(null, from.type)), to.type));
    }
  }

  static Evaluator compile(Call call, CompileContext context) {
    NestedCast cast =
        new NestedCast(
            Member.of(call.argument(0).type()),
            Member.of(call.type()),
            call.is(Builtin.TRY_CAST),
            false);
    return new ScalarEvaluator(
        call,
        (site, out, value, _, _) -> site.attachment(NestedCast.class).apply(site, out, value),
        context,
        cast);
  }

  private static boolean toText(Site site, long out, DataType type, long value) {
    // Members become objects, and then text that is several times as long as their bytes.
    site.checkText(4L * Views.length(value));
    return site.put(out, DataTypes.StringType, TextFormatter.format(site.read(type, value)));
  }

  private boolean apply(Site site, long out, long value) {
    if (conversion != null) {
      return conversion.apply(site, out, value, 0, 0);
    }
    return convertMembers(site, site.open(value), site.startNested()) && site.finishNested(out);
  }

  private boolean convertMembers(Site site, NestedCursor in, NestedWriter out) {
    boolean repeats = !(to.type instanceof StructType);
    for (boolean more = !repeats || in.hasNext(); more; more = repeats && in.hasNext()) {
      for (NestedCast member : members) {
        if (!member.convert(site, in, out)) {
          return false;
        }
      }
    }
    if (repeats) {
      out.end();
    }
    return true;
  }

  private boolean convert(Site site, NestedCursor in, NestedWriter out) {
    if (!members.isEmpty()) {
      if (!in.enter()) {
        out.addNull();
        return true;
      }
      out.begin();
      return convertMembers(site, in, out);
    }
    site.spend(8);
    long value = in.next(from);
    if (value != 0 && conversion != null) {
      value = conversion.apply(site, site.scratch(), value, 0, 0) ? site.scratch() : 0;
      ErrorCode failure = value == 0 ? site.takeFailure() : null;
      if (value == 0 && (isKey || (failure != null && !lenient))) {
        return site.fail(Objects.requireNonNullElse(failure, ErrorCode.INVALID_CAST));
      }
    }
    out.add(to, value);
    return true;
  }
}
