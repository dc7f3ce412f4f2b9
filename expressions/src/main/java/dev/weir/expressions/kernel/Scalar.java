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
}
