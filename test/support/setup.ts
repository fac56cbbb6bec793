import fc from 'fast-check';
import { afterAll } from 'vitest';
import './clock';
import { removeTemporaryFolders } from './folders';

fc.configureGlobal({ seed: 3_05_13, numRuns: 200 });
afterAll(removeTemporaryFolders);
