// fast-check with a fixed seed, so that every run tries the same cases.
import * as fc from "fast-check";

fc.configureGlobal({ seed: Number(process.env.SEED ?? 1), numRuns: 200 });

export { fc };
