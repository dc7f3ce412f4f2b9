/** Values to and from text, by the rules of Spark's casts in ANSI mode and the UTC time zone. */
package dev.weir.expressions.text;
