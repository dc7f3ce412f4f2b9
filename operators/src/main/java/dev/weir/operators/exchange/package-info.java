/** The partitions that users ask for, and work that is done a partition at a time. */
package dev.weir.operators.exchange;
