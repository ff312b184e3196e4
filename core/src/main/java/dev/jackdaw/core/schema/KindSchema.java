package dev.jackdaw.core.schema;

/** A served kind, with the schema of a whole object of it, {@code metadata} included. */
public record KindSchema(ResourceType type, Schema schema) {}
