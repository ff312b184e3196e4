/** Logs, metrics and probes. */
@NullMarked
package dev.jackdaw.controller.telemetry;

import org.jspecify.annotations.NullMarked;
