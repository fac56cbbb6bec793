import { failOnLostOutput } from './output';
import { loadQuestions, QUESTION_NAMES } from './precompiled';

failOnLostOutput();
const args = process.argv.slice(2);
const { runCommandLine } = QUESTION_NAMES.some((name) => name === args[0])
  ? loadQuestions()
  : await import('./run-command-line');
await runCommandLine(args);
