/** What every layer needs of a running query: its settings, counters and cancellation. */
package dev.weir.core;
