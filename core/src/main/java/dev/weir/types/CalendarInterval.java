package dev.weir.types;

import java.io.Serializable;

/**
 * A value of the type {@code interval}, which {@code make_interval} gives. Its parts are added to a
 * time in this order.
 *
 * @param months months of the calendar
 * @param days days of the calendar
 * @param microseconds time that passes, whatever the clocks do
 */
public record CalendarInterval(int months, int days, long microseconds) implements Serializable {}
