/** The way in for Weir's own optional artifacts. It is no part of the public API. */
package dev.weir.integration;
