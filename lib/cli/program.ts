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
  new Option(
    '--line <line>',
    'the release line, such as 1.34, if it cannot be told from the checkout',
  );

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
        'exit 1 on a finding of this level or worse, and 2 if the answer is unknown',
      ).choices(['known-bad', 'caution']),
    )
    .addOption(accept());

const question = (command: Command, ...formats: [string, ...string[]]): Command =>
  command
    .addOption(format(...formats))
    .addOption(json())
    .option('--at <snapshot>', 'answer from the data as it was in that snapshot')
    .addOption(site())
    .action(stored('askCommand'));

const numberUpTo =
  (most: number) =>
  (text: string): number => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from 1 to ${most}.`);
  };

function addForReleaseManagers(program: Command): void {
  program.commandsGroup('For release managers and maintainers of distributions:');
  gate(question(program.command('matrix [project]'), 'table', 'markdown', 'csv', 'json'))
    .summary('show the etcd of each release line')
    .description("Show each release line's etcd client, server, image platforms and verdict.")
    .option('--support <state>', 'supported or ended')
    .option('--verdict <verdict>', 'known-bad, unknown, caution or ok')
    .option('--advisory <id>', 'lines that an advisory affects')
    .option('--range <range>', 'lines in a known-bad range, such as server-3.5.0-3.5.12')
    .option('--platform <platform>', 'such as windows/amd64, or no-windows/amd64')
    .option('--lines <lines>', 'only these, such as 1.34,1.35')
    .option('--open <lines>', 'list the patches of these lines')
    .option('--earlier', 'also list lines where only earlier patches match')
    .option('--prereleases', 'include pre-releases among the patches');
  question(program.command('releases <project>'), 'table', 'markdown', 'csv', 'json').description(
    'list every release and its etcd',
  );
  question(program.command('backports'), 'text', 'markdown', 'json')
    .summary('show which lines need an etcd bump')
    .description('Show which release lines need an etcd bump, and the steps for each.')
    .addOption(project())
    .option('--advisory <id>', 'the advisory to fix, by id or CVE')
    .option('--etcd <version>', 'the etcd version to reach')
    .option('--pr <number>', 'the pull request on master to cherry-pick')
    .option('--lines <lines>', 'the lines to cherry-pick it to, such as 1.35,1.36');
  question(program.command('pulls [project]'), 'table', 'markdown', 'json').description(
    'list open pull requests that bump etcd',
  );
  program
    .command('bump <directory>')
    .summary('write the patch that bumps etcd')
    .description('Print the patch that moves a checkout to another etcd server version.')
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
    .command('check <directory>')
    .summary('check a change for new etcd problems')
    .description(
      'Check a change for new etcd problems. Exits 1 if it has one, and 2 if it could not check.',
    )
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
  gate(program.command('inspect <directory>'))
    .summary('show the etcd that a checkout pins')
    .description(
      'Show the etcd versions that one ref of a local git repository pins, and their known issues.',
    )
    .option('--ref <ref>', 'a tag, branch or commit', 'HEAD')
    .option(
      '--base <ref>',
      'for a proposed change: take the config, advisories and line from this ref',
    )
    .addOption(project())
    .addOption(line())
    .addOption(format('text', 'markdown', 'json', 'github'))
    .addOption(json())
    .addOption(site())
    .action(actionsIn(() => import('./local/inspect-command'))('inspectCommand'));
  program
    .command('init <directory>')
    .summary('write a config for your own repository')
    .description(
      'Find the etcd versions in a local git repository, and print a config that tracks them.',
    )
    .option('--id <id>', "the project's id, if it is not to be the repository's name")
    .action(actionsIn(() => import('./local/init'))('initCommand'));
}

function addForOperators(program: Command): void {
  program.commandsGroup('For operators of clusters:');
  gate(program.command('scan [inputs...]'))
    .summary('check the etcd that clusters run')
    .description(
      'Check the etcd that clusters run. It reads saved output of etcdctl, kubectl and other tools from files, folders or - (standard input), or asks kubectl itself.',
    )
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
      'how many etcd members each cluster has, if the output does not say',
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
  gate(question(program.command('verdict'), 'text', 'markdown', 'json'))
    .summary('check versions that you type')
    .description('Say whether the etcd versions that you run have known issues, and what to do.')
    .option('--server <version>', 'an etcd version, tag or image')
    .option('--client <version>', 'the etcd client that is compiled in')
    .option('--kubernetes <version>', 'such as 1.34 or v1.34.2')
    .option('--installer <installer>', 'who installs etcd: kubeadm, external or other')
    .option(
      '--upstream-apiserver',
      "also judge the client in that Kubernetes release's kube-apiserver",
    )
    .addOption(etcdAuth());
  gate(question(program.command('upgrade <from> <to>'), 'text', 'markdown', 'json'))
    .summary('check an upgrade or a rollback')
    .description(
      'Say whether an upgrade or a rollback is safe, between two releases or two etcd versions.',
    )
    .addOption(project())
    .option('--etcd <version>', 'the etcd that the cluster runs now')
    .option('--override', "that etcd is set in the installer's config, and stays until removed")
    .option('--external', 'that etcd is external, so no release changes it')
    .option('--to-etcd <version>', 'the etcd to end on')
    .option('--kubernetes <version>', 'the Kubernetes version that the cluster runs')
    .option('--to-kubernetes <version>', 'the Kubernetes minor to end on, if that changes too')
    .addOption(etcdAuth());
}

function addForHosts(program: Command): void {
  program.commandsGroup('For those who host the site:');
  program
    .command('serve')
    .summary('serve the site and keep its data fresh')
    .description(
      'Serve the site. It reads git and the registries at start, and then on a schedule.',
    )
    .option('--no-ingest', 'serve the stored data, and read no source')
    .action(running('serveCommand'));
  program
    .command('publish <directory>')
    .summary('write the site as static files')
    .description(
      'Read git and the registries once, and write the site as static files. Exits 1 if a source failed.',
    )
    .requiredOption('--url <url>', 'the address at which the folder will be served')
    .option('--no-ingest', 'read no source')
    .option('--accept-withdrawals', 'accept that most refs or images of a source are gone', false)
    .action(running('publishCommand'));
  program
    .command('ingest')
    .summary('read git and the registries once')
    .description(
      'Read git and the registries once. Exits 1 if a source failed, and 2 if none could be read.',
    )
    .addOption(project())
    .option('--accept-withdrawals', 'accept that most refs or images of a source are gone', false)
    .action(running('ingestCommand'));
  program
    .command('worker')
    .summary('keep the data fresh, without a site')
    .description(
      'Read git and the registries on a schedule, without a site. It needs DATABASE_URL.',
    )
    .action(running('workerCommand'));
  program
    .command('export <file>')
    .summary('save all stored data to a file')
    .description('Save all stored data to a file, compressed if its name ends in .gz.')
    .option('--force', 'replace a file that has snapshots which the database lacks', false)
    .action(running('exportCommand'));
  program
    .command('import <file>')
    .summary('load the data that export saved')
    .description(
      "Add an export's snapshots to the database. It refuses a database that holds other data.",
    )
    .action(running('importCommand'));
}

function addForContributors(program: Command): void {
  program.commandsGroup('For contributors:');
  program
    .command('review')
    .summary('list etcd fixes that await review')
    .description(
      'List the etcd fixes and vulnerabilities that the advisories do not cover yet. Exits 1 if there are any.',
    )
    .option('--write <directory>', 'draft an advisory there for each one')
    .addOption(format('text', 'markdown', 'json'))
    .addOption(json())
    .action(actionsIn(() => import('./review/review'))('reviewCommand'));
  program
    .command('baseline <folder>')
    .summary('rebuild the data that the package ships')
    .description('Rebuild the data that the package ships, from git and the registries.')
    .addOption(project())
    .action(running('baselineCommand'));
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
  addForReleaseManagers(program);
  addForOperators(program);
  addForHosts(program);
  addForContributors(program);
  return program.commandsGroup('Help:').helpCommand('help [command]', "show a command's options");
}
