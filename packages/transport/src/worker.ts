import { serveTasks } from "@fair/core/internal";
import { createWalkTasks } from "./walk/worker-tasks.js";

serveTasks(createWalkTasks());
