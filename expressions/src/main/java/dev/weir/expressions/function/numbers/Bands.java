package dev.weir.expressions.function.numbers;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.Signature;
import dev.weir.expressions.kernel.Site;
import dev.weir.memory.Raw;
import java.util.List;

/**
 * Numbers a range of values in bands, so that a greater value is never in an earlier band. Bands
 * widen with their distance from the least value, which keeps outliers from crowding all other
 * values into one. Values outside the range get bands too.
 */
public final class Bands {

  /** How many times the bands' width doubles within the range. */
  public static final int DOUBLINGS = 16;

  private static final int FRACTION_BITS = 52;

  private Bands() {}

  static Definition function() {
    return new Signature.Described(
            Signature.of(
                Signature.INT,
                Builtin.BAND.sqlName(),
                Signature.DOUBLE,
                Signature.DOUBLE,
                Signature.INT),
            Builtin.BAND,
            false)
        .is(Bands::band);
  }

  /** Returns a number's band, where each doubling has two to the power of some bits, up to 19. */
  public static Expression of(Expression number, double least, double greatest, int bits) {
    double origin = least - Math.scalb(greatest - least, -DOUBLINGS);
    return Call.of(
        Builtin.BAND,
        List.of(
            Casts.cast(number, Signature.DOUBLE),
            Literal.of(Double.isFinite(origin) ? origin : 0),
            Literal.of(bits)),
        Signature.INT);
  }

  private static boolean band(Site site, long out, long value, long origin, long bits) {
    long distance = Double.doubleToLongBits(Raw.getDouble(value) - Raw.getDouble(origin) + 0.0);
    long ordered = distance ^ (distance >> 63 >>> 1);
    Raw.putInt(out, (int) (ordered >> (FRACTION_BITS - Raw.getInt(bits))));
    return true;
  }
}
