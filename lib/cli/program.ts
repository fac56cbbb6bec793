import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { PACKAGE_ROOT } from '@/lib/config/package-root';
import { LIMITS } from '@/lib/domain/limits';
import { print } from './output';

type Action = (...args: never[]) => Promise<void>;

/** Each command loads its own code when it runs, so that none waits for the others'. */
const actionsIn =
  <Name extends string>(load: () => Promise<Record<Name, Action>>) =>
  (name: Name) =>
  async (...args: unknown[]): Promise<void> =>
    (await load())[name](...(args as never[]));

const running = actionsIn(() => import('./run-commands'));
const stored = actionsIn(() => import('./stored-commands'));

const format = (...choices: [string, ...string[]]): Option =>
  new Option('--format <format>', 'how to print it').choices(choices).default(choices[0]);
const json = (): Option =>
  new Option('--json', 'the same as --format json').implies({ format: 'json' });
const project = (): Option =>
  new Option('--project <id>', 'the project, such as kubernetes or rke2');
const line = (): Option =>
  new Option('--line <line>', "the release line, if the ref's name and tree do not say");

const site = (): Option =>
  new Option('--site <url>', 'answer from the newest data of a published site or a server').env(
    'ETCD_SKEW_SITE',
  );

const accept = (): Option =>
  new Option('--accept <finding>', 'let this finding pass, by its id or CVE; may be repeated')
    .argParser((ids: string, earlier: string[]) => [...earlier, ...ids.split(',')])
    .default([]);
const etcdAuth = (): Option => new Option('--etcd-auth', "the cluster uses etcd's own auth");

const gate = (command: Command): Command =>
  command
    .addOption(
      new Option(
        '--fail-on <level>',
        'exit 1 at this level or worse, else 2 if an answer is unknown',
      ).choices(['known-bad', 'caution']),
    )
    .addOption(accept());

const question = (command: Command, ...formats: [string, ...string[]]): Command =>
  command
    .addOption(format(...formats))
    .addOption(json())
    .option('--at <snapshot>', 'read a past snapshot')
    .addOption(site())
    .action(stored('askCommand'));

function addRunCommands(program: Command): void {
  program
    .command('serve')
    .description('serve the site, and ingest at start and on the schedule')
    .option('--no-ingest', 'serve only')
    .action(running('serveCommand'));
  program
    .command('worker')
    .description('ingest on the schedule, with no site (needs DATABASE_URL)')
    .action(running('workerCommand'));
  program
    .command('ingest')
    .description('read the sources once; exits 1 if one failed, 2 if nothing could run')
    .addOption(project())
    .option('--accept-withdrawals', 'accept that most refs or images of a source are gone', false)
    .action(running('ingestCommand'));
  program
    .command('publish <directory>')
    .description('read the sources once, and write the site as files; exits 1 if a source failed')
    .requiredOption('--url <url>', 'the address at which the folder will be served')
    .option('--no-ingest', 'read no source')
    .option('--accept-withdrawals', 'accept that most refs or images of a source are gone', false)
    .action(running('publishCommand'));
  program
    .command('export <file>')
    .description('write all stored data to a file, compressed if it ends in .gz')
    .option('--force', 'replace a file that has snapshots which the database lacks', false)
    .action(running('exportCommand'));
  program
    .command('import <file>')
    .description("add an export's snapshots, unless the database holds other data")
    .action(running('importCommand'));
  program
    .command('baseline <folder>')
    .description('for maintainers: write the bundled facts anew from the sources')
    .addOption(project())
    .action(running('baselineCommand'));
  program
    .command('review')
    .description('what the advisory catalogue has not caught up with; exits 1 if there is any')
    .option('--write <directory>', 'draft an advisory there for each record and fix')
    .addOption(format('text', 'markdown', 'json'))
    .addOption(json())
    .action(actionsIn(() => import('./review/review'))('reviewCommand'));
}

function addStoredCommands(program: Command): void {
  question(program.command('releases <project>'), 'table', 'markdown', 'csv', 'json').description(
    'every release of a project',
  );
  gate(question(program.command('matrix [project]'), 'table', 'markdown', 'csv', 'json'))
    .description('client, server, platforms and verdict for each release line')
    .option('--support <state>', 'supported or ended')
    .option('--verdict <verdict>', 'known-bad, unknown, caution or ok')
    .option('--advisory <id>', 'lines that an advisory affects')
    .option('--range <range>', 'lines in a known-bad range, such as server-3.5.0-3.5.12')
    .option('--platform <platform>', 'such as windows/amd64, or no-windows/amd64')
    .option('--lines <lines>', 'only these, such as 1.34,1.35')
    .option('--open <lines>', 'list the patches of these lines')
    .option('--earlier', 'also list lines where only earlier patches match')
    .option('--prereleases', 'include pre-releases among the patches');
  question(program.command('backports'), 'text', 'markdown', 'json')
    .description('which lines need an etcd bump, and how to make it')
    .addOption(project())
    .option('--advisory <id>', 'the advisory to fix, by id or CVE')
    .option('--etcd <version>', 'the etcd version to reach')
    .option('--pr <number>', 'the pull request on master to pick')
    .option('--lines <lines>', 'the lines proposed for the pick, such as 1.35,1.36');
  question(program.command('pulls [project]'), 'table', 'markdown', 'json').description(
    'the open pull requests that move an etcd pin',
  );
  gate(question(program.command('upgrade <from> <to>'), 'text', 'markdown', 'json'))
    .description(
      'whether an upgrade or a rollback is safe, between two releases or two etcd versions',
    )
    .addOption(project())
    .option('--etcd <version>', 'the etcd that the cluster runs now')
    .option('--override', "that etcd is set in the installer's config, and stays until removed")
    .option('--external', 'that etcd is managed apart, so no release changes it')
    .option('--to-etcd <version>', 'the etcd to end on')
    .option('--kubernetes <version>', 'the Kubernetes version that the cluster runs')
    .option('--to-kubernetes <version>', 'the Kubernetes minor to end on, if that changes too')
    .addOption(etcdAuth());
  gate(question(program.command('verdict'), 'text', 'markdown', 'json'))
    .description('the verdict on versions that you run')
    .option('--server <version>', 'an etcd version, tag or image')
    .option('--client <version>', 'the etcd client that is compiled in')
    .option('--kubernetes <version>', 'such as 1.34 or v1.34.2')
    .option('--installer <installer>', 'who installs etcd: kubeadm, external or other')
    .option(
      '--upstream-apiserver',
      "also judge the client in that Kubernetes release's kube-apiserver",
    )
    .addOption(etcdAuth());
}

function addLocalCommands(program: Command): void {
  gate(program.command('inspect <directory>'))
    .description('the pins and verdict of one ref of a local git repository')
    .option('--ref <ref>', 'a tag, branch or commit', 'HEAD')
    .option(
      '--base <ref>',
      'if the ref is a change: where its config, catalogue and line come from',
    )
    .addOption(project())
    .addOption(line())
    .addOption(format('text', 'markdown', 'json', 'github'))
    .addOption(json())
    .addOption(site())
    .action(actionsIn(() => import('./local/inspect-command'))('inspectCommand'));
  program
    .command('check <directory>')
    .description('what a change introduces; exits 1 on a new finding, 2 if it could not check')
    .requiredOption('--base <ref>', 'what the change would merge into')
    .option('--head <ref>', 'the change', 'HEAD')
    .addOption(project())
    .addOption(line())
    .addOption(format('text', 'markdown', 'json', 'github'))
    .addOption(json())
    .addOption(accept())
    .option('--no-registry', 'ask no registry, and use what the data says of images')
    .addOption(site())
    .action(actionsIn(() => import('./local/check-command'))('checkCommand'));
  program
    .command('bump <directory>')
    .description("print the patch that moves a work tree's server pins")
    .addOption(project())
    .requiredOption('--to <version>', 'the etcd version, with an image revision if it is not -0')
    .addOption(line())
    .option('--write', 'apply it to the work tree', false)
    .addOption(
      new Option('--client', 'print the commands that move the client instead, and what that costs')
        .default(false)
        .conflicts(['write', 'minimum']),
    )
    .option('--pull-request <file>', "write the pull request's title and body to that file")
    .option('--minimum', "also raise kubeadm's minimum for an external etcd to that version", false)
    .option('--unlisted', 'allow a version that is newer than the data', false)
    .addOption(site())
    .action(actionsIn(() => import('./local/bump-command'))('bumpCommand'));
  program
    .command('init <directory>')
    .description("print a config that declares a local git repository's etcd pins")
    .option('--id <id>', "the project's id, if it is not to be the repository's name")
    .action(actionsIn(() => import('./local/init'))('initCommand'));
}

const numberUpTo =
  (most: number) =>
  (text: string): number => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from 1 to ${most}.`);
  };

function addScanCommand(program: Command): void {
  gate(program.command('scan [inputs...]'))
    .description("what clusters run, from tools' output in files, folders or - and from kubectl")
    .option(
      '--context <name>',
      'read this context of your kubeconfig; may be repeated',
      (name: string, earlier: string[]) => [...earlier, name],
      [],
    )
    .option('--all-contexts', 'read every context of your kubeconfig')
    .option('--timeout <seconds>', 'the time limit for each context', numberUpTo(3600), 30)
    .option('--parallel <count>', 'how many contexts to read at a time', numberUpTo(100), 16)
    .option(
      '--members <count>',
      'how many members each cluster has, to settle a doubt',
      numberUpTo(LIMITS.members),
    )
    .addOption(
      new Option(
        '--installer <installer>',
        'who installs etcd, where the input does not show it',
      ).choices(['kubeadm', 'external', 'other']),
    )
    .addOption(etcdAuth())
    .addOption(format('table', 'markdown', 'csv', 'json'))
    .addOption(json())
    .addOption(site())
    .action(actionsIn(() => import('./scan/command'))('scanCommand'));
}

export function createProgram(): Command {
  const { version } = JSON.parse(readFileSync(join(PACKAGE_ROOT, 'package.json'), 'utf8')) as {
    version: string;
  };
  const program = new Command('etcd-skew')
    .description('Which etcd client, server and image platforms each Kubernetes release pins.')
    .version(version)
    .exitOverride()
    .configureOutput({ writeOut: print, outputError: () => undefined });
  addRunCommands(program);
  addStoredCommands(program);
  addLocalCommands(program);
  addScanCommand(program);
  return program;
}
