/** The proleptic Gregorian calendar, time zones, and the patterns of dates and times. */
package dev.weir.expressions.time;
