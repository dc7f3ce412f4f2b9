package dev.weir.formats.json;

/**
 * Says that some text is not JSON, or not of the type wanted. Dirty input has many, so it has no
 * stack trace.
 */
public final class BadJson extends RuntimeException {
  private static final long serialVersionUID = 1;

  BadJson(String problem) {
    super(problem, null, false, false);
  }
}
