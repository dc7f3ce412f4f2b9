package dev.weir.jdbc;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import org.jspecify.annotations.Nullable;

/** Gives Weir's errors the classes and states that JDBC's users test for. */
final class SqlErrors {
  static final String NOT_SUPPORTED = "0A000";

  interface Work<T extends @Nullable Object> {
    T run() throws SQLException;
  }

  private SqlErrors() {}

  static <T extends @Nullable Object> T translate(Work<T> work) throws SQLException {
    try {
      return work.run();
    } catch (WeirException e) {
      throw of(e);
    }
  }

  static SQLException of(ErrorCode code, String detail) {
    return of(new WeirException(code, detail));
  }

  static SQLException of(WeirException error) {
    String message = error.getMessage();
    String state = state(error.code());
    return switch (state.substring(0, 2)) {
      case "42" -> new SQLSyntaxErrorException(message, state, error);
      case "22" -> new SQLDataException(message, state, error);
      case "23" -> new SQLIntegrityConstraintViolationException(message, state, error);
      case "0A" -> new SQLFeatureNotSupportedException(message, state, error);
      default ->
          error.code() == ErrorCode.TIMEOUT
              ? new SQLTimeoutException(message, state, error)
              : new SQLException(message, state, error);
    };
  }

  /** A state of class 08 would make a pool drop the connection, so only a closed one gives it. */
  private static String state(ErrorCode code) {
    return switch (code) {
      case SYNTAX_ERROR -> "42601";
      case UNKNOWN_COLUMN -> "42703";
      case AMBIGUOUS_COLUMN -> "42702";
      case UNKNOWN_TABLE -> "42P01";
      case UNKNOWN_FUNCTION -> "42883";
      case ACCESS_DENIED -> "42501";
      case INVALID_ARGUMENT, INVALID_SETTING -> "22023";
      case ARITHMETIC_OVERFLOW -> "22003";
      case DIVIDE_BY_ZERO -> "22012";
      case INVALID_CAST -> "22018";
      case DUPLICATE_KEY -> "23505";
      case UNSUPPORTED -> NOT_SUPPORTED;
      case LIMIT_EXCEEDED -> "54000";
      case CLOSED -> "55000";
      case TIMEOUT, CANCELLED -> "57014";
      default ->
          switch (code.category()) {
            case QUERY -> "42000";
            case DATA -> "22000";
            case ENVIRONMENT -> "58000";
            case RESOURCE -> "53000";
            case INTERNAL -> "XX000";
          };
    };
  }

  static SQLException closedConnection() {
    WeirException cause = new WeirException(ErrorCode.CLOSED, "The connection is closed.");
    return new SQLNonTransientConnectionException(cause.getMessage(), "08003", cause);
  }

  static void require(boolean supported, String otherwise) throws SQLException {
    if (!supported) {
      throw of(ErrorCode.UNSUPPORTED, otherwise);
    }
  }

  static long notNegative(long value) throws SQLException {
    if (value < 0) {
      throw of(ErrorCode.INVALID_ARGUMENT, "The number cannot be negative, but is " + value + ".");
    }
    return value;
  }

  /** Returns a column's or parameter's number, which counts from 1, as an index. */
  static int index(String what, int number, int count) throws SQLException {
    if (number < 1 || number > count) {
      throw of(
          ErrorCode.INVALID_ARGUMENT,
          "There is no %s %d: there are %d, counted from 1.".formatted(what, number, count));
    }
    return number - 1;
  }
}
