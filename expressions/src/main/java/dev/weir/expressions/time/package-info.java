/** The proleptic Gregorian calendar in UTC, and dates, times and intervals as text. */
package dev.weir.expressions.time;
