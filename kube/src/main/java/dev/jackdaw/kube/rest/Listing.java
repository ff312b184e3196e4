package dev.jackdaw.kube.rest;

import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Every object of a selection, as of one version. */
public record Listing(List<ObjectNode> items, String resourceVersion) {}
