package dev.weir.errors;

import org.jspecify.annotations.Nullable;

/** Any failure of Weir. The message starts with the code, as in {@code [UNKNOWN_COLUMN] ...}. */
public final class WeirException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Why it failed. */
  private final ErrorCode code;

  /** The message without its code. */
  private final String detail;

  /** Makes an exception whose detail names the cause and the place. */
  public WeirException(ErrorCode code, String detail) {
    this(code, detail, null);
  }

  /** Makes an exception that keeps its cause. */
  public WeirException(ErrorCode code, String detail, @Nullable Throwable cause) {
    super("[" + code + "] " + detail, cause);
    this.code = code;
    this.detail = detail;
  }

  /** Returns why it failed. */
  public ErrorCode code() {
    return code;
  }

  /** Returns the message without its code. */
  public String detail() {
    return detail;
  }
}
