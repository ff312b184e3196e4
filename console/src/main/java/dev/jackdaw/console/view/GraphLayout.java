package dev.jackdaw.console.view;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.elk.alg.layered.LayeredLayoutProvider;
import org.eclipse.elk.alg.layered.options.FixedAlignment;
import org.eclipse.elk.alg.layered.options.LayeredOptions;
import org.eclipse.elk.alg.layered.options.LayeringStrategy;
import org.eclipse.elk.alg.layered.options.OrderingStrategy;
import org.eclipse.elk.core.data.LayoutMetaDataService;
import org.eclipse.elk.core.options.Direction;
import org.eclipse.elk.core.options.EdgeRouting;
import org.eclipse.elk.core.util.NullElkProgressMonitor;
import org.eclipse.elk.graph.ElkEdge;
import org.eclipse.elk.graph.ElkEdgeSection;
import org.eclipse.elk.graph.ElkNode;
import org.eclipse.elk.graph.util.ElkGraphUtil;

/**
 * Where the boxes and arrows of a graph go, in pixels. Each box is to the right of those that it
 * depends on. It is the only importer of the Eclipse Layout Kernel.
 *
 * @param boxes the top left corner of each, by key
 * @param routes the corners of each arrow, in the order in which the arrows were given
 */
public record GraphLayout(
    int width,
    int height,
    int boxWidth,
    int boxHeight,
    Map<String, Point> boxes,
    List<List<Point>> routes) {
  private static final int BOX_WIDTH = 200;
  private static final int BOX_HEIGHT = 76;

  /** A graph's shape seldom changes, though its states do. */
  private static final Cache<Shape, GraphLayout> RECENT =
      CacheBuilder.newBuilder().maximumSize(32).build();

  record Point(int x, int y) {
    static Point at(double x, double y) {
      return new Point((int) Math.round(x), (int) Math.round(y));
    }
  }

  record Arrow(String from, String to) {}

  private record Shape(List<String> keys, List<Arrow> arrows) {}

  /** Loads the library, which takes about a second, before anyone is waiting for it. */
  public static void warmUp() {
    var _ = of(List.of("a", "b"), List.of(new Arrow("a", "b")));
  }

  static GraphLayout of(List<String> keys, List<Arrow> arrows) {
    return RECENT.asMap().computeIfAbsent(new Shape(keys, arrows), GraphLayout::compute);
  }

  /** The library initialises its shared state with no lock. */
  private static synchronized GraphLayout compute(Shape shape) {
    var _ = LayoutMetaDataService.getInstance();
    ElkNode graph = ElkGraphUtil.createGraph();
    graph
        .setProperty(LayeredOptions.DIRECTION, Direction.RIGHT)
        .setProperty(LayeredOptions.EDGE_ROUTING, EdgeRouting.ORTHOGONAL)
        .setProperty(LayeredOptions.MERGE_EDGES, true)
        .setProperty(LayeredOptions.LAYERING_STRATEGY, LayeringStrategy.LONGEST_PATH_SOURCE)
        .setProperty(LayeredOptions.NODE_PLACEMENT_BK_FIXED_ALIGNMENT, FixedAlignment.BALANCED)
        .setProperty(LayeredOptions.CONSIDER_MODEL_ORDER_STRATEGY, OrderingStrategy.NODES_AND_EDGES)
        .setProperty(LayeredOptions.SPACING_NODE_NODE, 18.0)
        .setProperty(LayeredOptions.SPACING_EDGE_NODE, 14.0)
        .setProperty(LayeredOptions.SPACING_EDGE_NODE_BETWEEN_LAYERS, 20.0)
        .setProperty(LayeredOptions.SPACING_NODE_NODE_BETWEEN_LAYERS, 40.0);
    var nodes = new LinkedHashMap<String, ElkNode>();
    for (String key : shape.keys()) {
      ElkNode node = ElkGraphUtil.createNode(graph);
      node.setDimensions(BOX_WIDTH, BOX_HEIGHT);
      nodes.put(key, node);
    }
    List<ElkEdge> edges =
        shape.arrows().stream()
            .map(one -> ElkGraphUtil.createSimpleEdge(nodes.get(one.from()), nodes.get(one.to())))
            .toList();
    new LayeredLayoutProvider().layout(graph, new NullElkProgressMonitor());

    var boxes = new LinkedHashMap<String, Point>();
    nodes.forEach((key, node) -> boxes.put(key, Point.at(node.getX(), node.getY())));
    return new GraphLayout(
        (int) Math.ceil(graph.getWidth()),
        (int) Math.ceil(graph.getHeight()),
        BOX_WIDTH,
        BOX_HEIGHT,
        boxes,
        edges.stream().map(edge -> cornersOf(edge.getSections().getFirst())).toList());
  }

  private static List<Point> cornersOf(ElkEdgeSection section) {
    var corners = new ArrayList<Point>();
    corners.add(Point.at(section.getStartX(), section.getStartY()));
    section.getBendPoints().forEach(bend -> corners.add(Point.at(bend.getX(), bend.getY())));
    corners.add(Point.at(section.getEndX(), section.getEndY()));
    return corners;
  }
}
