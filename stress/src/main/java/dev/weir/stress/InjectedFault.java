package dev.weir.stress;

import dev.weir.core.Faults;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;

/** The error that the real step would give. */
final class InjectedFault {
  private static final String DETAIL = "An injected fault.";

  private InjectedFault() {}

  static WeirException at(Faults.Point point) {
    ErrorCode code =
        switch (point) {
          case ALLOCATE -> ErrorCode.OUT_OF_MEMORY;
          case WRITE -> ErrorCode.SPILL_FAILED;
          case READ -> ErrorCode.SHUFFLE_CORRUPT;
          case CANCELLATION_CHECK -> ErrorCode.CANCELLED;
        };
    return new WeirException(code, DETAIL);
  }

  static boolean caused(WeirException failure) {
    return failure.detail().contains(DETAIL);
  }
}
