package dev.weir.expressions.kernel;

/**
 * A function of up to three values, none of them null. {@link ScalarEvaluator} supplies the loop,
 * and copies it for each distinct operation, so an operation is a record of its types and widths or
 * a lambda that captures nothing.
 */
@FunctionalInterface
public interface Scalar {
  /**
   * Computes one row. Arguments and result are addresses; those of absent arguments are 0.
   *
   * @return false if there is no result, which is an overflow unless the site was told otherwise
   */
  boolean apply(Site site, long out, long first, long second, long third);

  /**
   * An operation with a quick way for usual values, which returns false for the others. Only the
   * quick way goes into the loop, so calls that differ only in the general way share one compiled
   * copy.
   */
  record WithFallback(Scalar quick, Scalar general) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long first, long second, long third) {
      return quick.apply(site, out, first, second, third)
          || general.apply(site, out, first, second, third);
    }
  }
}
