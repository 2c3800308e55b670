// The whole workflow, with a logistic model.
import { evaluate } from "@fair/adapt";
import { multinomial } from "@fair/quantile";
import { replicates } from "../command-line.js";
import { classifier } from "./classifier.js";
import { printEvaluation } from "./print-evaluation.js";
import { study, training } from "./study.js";

printEvaluation(await evaluate(training, { ...study, ...classifier(multinomial()), replicates }));
