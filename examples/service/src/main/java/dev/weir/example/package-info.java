/** A service that enriches posted events against a dimension, which is refreshed meanwhile. */
@NullMarked
package dev.weir.example;

import org.jspecify.annotations.NullMarked;
