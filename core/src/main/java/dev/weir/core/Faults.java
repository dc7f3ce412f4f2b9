package dev.weir.core;

/** Lets a test fail the Nth allocation, write, read or cancellation check, by throwing. */
@FunctionalInterface
public interface Faults {
  Faults NONE = _ -> {};

  /** Called by any thread just before the step, while nothing has changed yet. */
  void reach(Point point);

  /** A step that can fail. */
  enum Point {
    ALLOCATE,
    WRITE,
    READ,
    CANCELLATION_CHECK
  }
}
