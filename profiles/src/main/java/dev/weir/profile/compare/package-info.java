/** Compares two runs of the same queries. */
package dev.weir.profile.compare;
