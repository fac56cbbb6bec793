import fc from 'fast-check';

fc.configureGlobal({ seed: 3_05_13, numRuns: 200 });
