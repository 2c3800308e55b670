// The basis of the network simplex method (Ahuja, Magnanti and Orlin, "Network Flows", chapter 11).

/**
 * Nodes are the sources, then the targets, then an artificial root. Each node owns the arc to its parent, which points
 * up from a source and down to a target. No arc that points down is ever empty, and that rules out cycling.
 */
export class SpanningTree {
  readonly sources: number;
  readonly root: number;
  readonly parent: Int32Array;
  readonly flow: Float64Array;
  /** An arc's reduced cost is its cost plus its source's potential minus its target's. */
  readonly potential: Float64Array;
  private readonly arcCost: Float64Array;
  private readonly depth: Int32Array;
  /** A ring of all nodes in depth-first order, so that every subtree is one run. */
  private readonly next: Int32Array;
  private readonly previous: Int32Array;

  /** At first all mass goes through the root, at a cost that must exceed that of any real arc. */
  constructor(supply: Float64Array, demand: Float64Array, detourCost: number) {
    this.sources = supply.length;
    this.root = supply.length + demand.length;
    const size = this.root + 1;
    this.parent = new Int32Array(size).fill(this.root);
    this.flow = new Float64Array(size);
    this.flow.set(supply);
    this.flow.set(demand, this.sources);
    this.arcCost = new Float64Array(size).fill(detourCost, this.sources, this.root);
    this.potential = this.arcCost.slice();
    this.depth = new Int32Array(size).fill(1, 0, this.root);
    this.next = this.depth.map((_, node) => (node + 1) % size);
    this.previous = this.depth.map((_, node) => (node + size - 1) % size);
  }

  /** Recomputes the potentials, free of the rounding that pivots pile up, and gives the largest size among them. */
  refreshPotentials(): number {
    const { next, parent, potential, arcCost, root, sources } = this;
    let largest = 0;
    for (let node = next[root]; node !== root; node = next[node]) {
      potential[node] = potential[parent[node]] + (node < sources ? -arcCost[node] : arcCost[node]);
      largest = Math.max(largest, Math.abs(potential[node]));
    }
    return largest;
  }

  /** Brings an arc in, pushes all it can round the cycle that it closes, and takes out the last arc to run empty. */
  pivot(source: number, target: number, cost: number): void {
    const { parent, depth, flow, sources } = this;
    let sourceBlock = -1;
    let targetBlock = -1;
    let up = source;
    let down = target;
    while (up !== down) {
      if (depth[up] >= depth[down]) {
        if (up < sources && (sourceBlock < 0 || flow[up] < flow[sourceBlock])) sourceBlock = up;
        up = parent[up];
      } else {
        if (down >= sources && (targetBlock < 0 || flow[down] <= flow[targetBlock])) targetBlock = down;
        down = parent[down];
      }
    }
    const onTargetSide = sourceBlock < 0 || (targetBlock >= 0 && flow[targetBlock] <= flow[sourceBlock]);
    const leaving = onTargetSide ? targetBlock : sourceBlock;
    const amount = flow[leaving];
    if (amount > 0) {
      this.push(source, up, -amount);
      this.push(target, up, amount);
    }
    const reduced = cost + this.potential[source] - this.potential[target];
    const joint = onTargetSide ? target : source;
    const anchor = onTargetSide ? source : target;
    this.moveSubtree(leaving, joint, anchor, onTargetSide ? reduced : -reduced);
    this.reversePath(leaving, joint, anchor, amount, cost);
  }

  private push(start: number, apex: number, amount: number): void {
    const { parent, flow, sources } = this;
    for (let node = start; node !== apex; node = parent[node]) flow[node] += node < sources ? amount : -amount;
  }

  /** Rethreads the subtree of `top` to hang from `anchor` by its node `joint`, and shifts its potentials. */
  private moveSubtree(top: number, joint: number, anchor: number, shift: number): void {
    const { parent, depth, next, previous, potential } = this;
    let tail = -1;
    let newDepth = depth[anchor];
    // Each node on the way from the joint to the top is cut out with what is left of its subtree, and appended.
    for (let stem = joint; ; stem = parent[stem]) {
      const oldDepth = depth[stem];
      const lift = ++newDepth - oldDepth;
      let last = stem;
      let after = stem;
      do {
        last = after;
        depth[last] += lift;
        potential[last] += shift;
        after = next[last];
      } while (depth[after] > oldDepth);
      this.link(previous[stem], after);
      if (tail >= 0) this.link(tail, stem);
      tail = last;
      if (stem === top) break;
    }
    this.link(tail, next[anchor]);
    this.link(anchor, joint);
  }

  private link(first: number, second: number): void {
    this.next[first] = second;
    this.previous[second] = first;
  }

  /** Hands each arc between `joint` and `top` to its other end, and gives the joint the new arc. */
  private reversePath(top: number, joint: number, anchor: number, newFlow: number, newCost: number): void {
    const { parent, flow, arcCost } = this;
    let above = anchor;
    let handedFlow = newFlow;
    let handedCost = newCost;
    for (let node = joint; above !== top; ) {
      const oldParent = parent[node];
      const oldFlow = flow[node];
      const oldCost = arcCost[node];
      parent[node] = above;
      flow[node] = handedFlow;
      arcCost[node] = handedCost;
      above = node;
      node = oldParent;
      handedFlow = oldFlow;
      handedCost = oldCost;
    }
  }
}
