import { saveEmptyCluster } from "./empty-cluster.ts";

await saveEmptyCluster();
