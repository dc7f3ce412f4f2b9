package dev.weir.profile.html;

import dev.weir.core.Inert;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.Stream;

/**
 * Writes HTML and SVG. Every text and every attribute's value is escaped here, and nowhere else.
 */
final class Markup {
  private final StringBuilder out = new StringBuilder();
  private final Deque<String> open = new ArrayDeque<>();

  /** Opens an element, with pairs of an attribute's name and its value. */
  Markup open(String tag, Object... attributes) {
    out.append('<').append(tag);
    for (int at = 0; at < attributes.length; at += 2) {
      out.append(' ').append(attributes[at]).append("=\"");
      text(
          attributes[at + 1] instanceof Double number
              ? number(number)
              : String.valueOf(attributes[at + 1]));
      out.append('"');
    }
    out.append('>');
    open.push(tag);
    return this;
  }

  static String number(double number) {
    return Double.toString(Math.round(number * 100) / 100.0);
  }

  Markup close() {
    out.append("</").append(open.pop()).append('>');
    return this;
  }

  Markup text(String text) {
    for (char next : Inert.lines(text).toCharArray()) {
      switch (next) {
        case '<' -> out.append("&lt;");
        case '>' -> out.append("&gt;");
        case '&' -> out.append("&amp;");
        case '"' -> out.append("&quot;");
        default -> out.append(next);
      }
    }
    return this;
  }

  /** Writes an element that holds only text. */
  Markup leaf(String tag, String text, Object... attributes) {
    return open(tag, attributes).text(text).close();
  }

  /** Writes a shape with a text that shows when it is pointed at. */
  Markup shape(String tag, String tip, Object... attributes) {
    return open(tag, attributes).leaf("title", tip).close();
  }

  /** Writes a row of a table. */
  Markup row(String cell, String... texts) {
    open("tr");
    Stream.of(texts).forEach(text -> leaf(cell, text));
    return close();
  }

  @Override
  public String toString() {
    return out.toString();
  }
}
