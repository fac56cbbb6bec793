import { failOnLostOutput } from './output';
import { runCommandLine } from './run-command-line';

failOnLostOutput();
await runCommandLine(process.argv.slice(2));
