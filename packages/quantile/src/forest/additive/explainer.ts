// A stratum's level enters a model times membership less its chance. The second half is a function of the parents, so
// it joins the shared location, and a model needs no chances to answer.
import { addByCode, dot, scaled } from "../vectors.js";
import { Location } from "./location.js";

/** Gives as much of a number for each stratum, of mean 0, as the parents explain: a flat function without products. */
export function explainer(source: Location): (byStratum: Float64Array) => Float64Array {
  const { parents, sample } = source;
  let location: Location | undefined;
  let last: { direction: Float64Array; flat: Float64Array } | undefined;
  return (byStratum) => {
    const size = Math.sqrt(dot(byStratum, byStratum));
    if (!(size > 0)) return new Float64Array(1 + 2 * parents.reduce((total, parent) => total + parent.size, 0));
    // Two strata have only one direction, and so need only one fit.
    if (!last || byStratum.length > 2) {
      const [direction, values] = [scaled(byStratum, 1 / size), new Float64Array(sample.count)];
      addByCode(values, sample.strata, direction);
      location ??= new Location(parents, sample, source);
      last = { direction, flat: location.flatten(location.settle(values, true).parts) };
    }
    return scaled(last.flat, dot(byStratum, last.direction));
  };
}
