package dev.weir.core;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.util.function.Function;

/**
 * One key of {@link Settings}.
 *
 * @param key its name
 * @param scope when it can be set
 * @param initial its text when not set; empty where the engine works the value out
 * @param parser reads the text, or throws IllegalArgumentException saying what it expects
 */
public record Setting<T>(String key, Scope scope, String initial, Function<String, T> parser) {
  /** When a setting can be changed. */
  public enum Scope {
    /** Only when the engine opens. */
    ENGINE,
    /** In a session too, but never above the engine's value. */
    CAP,
    /** In a session too. */
    QUERY
  }

  T parse(String text) {
    try {
      return parser.apply(text.strip());
    } catch (IllegalArgumentException e) {
      throw new WeirException(
          ErrorCode.INVALID_SETTING,
          text.matches("(?s).*://.*@.*")
              ? "`%s` cannot be a URL with a password.".formatted(key)
              : "`%s` cannot be '%s': it takes %s.".formatted(key, text, e.getMessage()));
    }
  }
}
