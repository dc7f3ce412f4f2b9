package dev.weir.expressions.function;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.kernel.Site;
import dev.weir.types.DataType;
import dev.weir.vectors.Member;
import dev.weir.vectors.NestedValue;
import dev.weir.vectors.NestedWriter;
import dev.weir.vectors.Values;
import dev.weir.vectors.Views;
import java.util.Arrays;
import java.util.List;

/**
 * Nested values are compared by their bytes, in which -0.0 and 0.0 differ. So one that may hold
 * either loses those signs on its way into a comparison, as in Spark.
 */
public final class NestedKeys {

  private NestedKeys() {}

  public static List<Definition> functions() {
    return List.of(
        Definition.onNested(
            Builtin.WITHOUT_ZERO_SIGNS, 1, all -> of(all.get(0)), NestedKeys::dropSigns));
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

  /** Compares two views of a nested type that has floats, slowly, where no copy can be planned. */
  public static int compare(Site site, DataType type, long left, long right) {
    return Arrays.compareUnsigned(unsigned(site, type, left), unsigned(site, type, right));
  }

  private static byte[] unsigned(Site site, DataType type, long view) {
    site.spend(256 + 16L * Views.length(view));
    return Values.bytes(((NestedValue) site.read(type, view)).withoutZeroSigns());
  }

  /** Returns whether two members of any type are equal. */
  public static boolean equal(Site site, Member member, long left, long right) {
    site.spend(1);
    return member.hasFloats
        ? compare(site, member.type, left, right) == 0
        : Comparisons.equal(member.storage, left, right) != 0;
  }

  public static boolean less(Site site, Member member, long left, long right) {
    site.spend(1);
    return member.hasFloats
        ? compare(site, member.type, left, right) < 0
        : Comparisons.less(member.storage, left, right) != 0;
  }
}
