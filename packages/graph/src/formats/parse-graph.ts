import { FairError } from "../errors.js";
import { createGraph, type Graph, type GraphDefinition } from "../graph.js";
import { checkLimit } from "../limits.js";
import { projectOut } from "../structure/latent-projection.js";
import { show } from "../wording.js";
import { isOlderDagitty, readOlderDagitty } from "./older-dagitty.js";
import { readDeclarations } from "./statements.js";

// No DAGitty text has a colon after a name.
const JSON_OBJECT = /^\s*\{\s*"\w+"\s*:/;

function readJson(text: string): GraphDefinition {
  try {
    return JSON.parse(text.trim());
  } catch (error) {
    throw new FairError("graph-syntax", `The graph starts as JSON, but is not valid: ${(error as Error).message}`);
  }
}

function readDagitty(text: string): Graph {
  const { nodes, latent, directed, bidirected, annotations } = (
    isOlderDagitty(text) ? readOlderDagitty : readDeclarations
  )(text);
  const graph = createGraph({ nodes, directed, bidirected, annotations });
  return latent.size > 0 ? createGraph({ ...projectOut(graph, latent).toJSON(), annotations }) : graph;
}

/**
 * Reads a graph from DAGitty text (with or without `dag { }`, or in its older format), a DOT `digraph`, or the JSON of a graph.
 * A variable marked `[latent]` is replaced by the directed and bidirected edges that it implies.
 */
export function parseGraph(text: string): Graph {
  if (typeof text !== "string") {
    const message = `parseGraph takes text, such as "a -> b", but got ${show(text)}. Read a file as "utf8" first.`;
    throw new FairError("invalid-graph", message);
  }
  checkLimit("characters of text", text.length);
  const graph = JSON_OBJECT.test(text) ? createGraph(readJson(text)) : readDagitty(text);
  if (graph.nodes.length > 0) return graph;
  throw new FairError("invalid-graph", 'The graph has no variables. Write its edges, as in "a -> b; b -> c".');
}
