import { Empty, Table } from '@/components/layout-parts';
import { Link } from '@/components/link';
import { page, redirectTo } from '@/components/shell/page';
import { Shell } from '@/components/shell/shell';
import { VerdictLabel } from '@/components/verdict';
import { listed } from '@/lib/domain/wording';
import { quoted } from '@/lib/answers/context';
import { recordsCredit } from '@/lib/answers/shared/scanner';
import { unknownIdsIn } from '@/lib/answers/search/faults';
import { search } from '@/lib/answers/search/search';

export default page(({ context, searchParams }) => {
  const text = searchParams.get('q') ?? '';
  const results = search(context, text);
  const [best] = results;
  const cluster = results.find(({ kind }) => kind === 'cluster');
  // A log may also show a fault's symptom, which must not be passed over.
  const isExplained = results.some(({ kind }) => kind === 'message');
  if (cluster && !isExplained && !results.some(({ kind }) => kind === 'advisory'))
    redirectTo(cluster.url);
  const unknownIds = unknownIdsIn(context.index, text);
  if (best?.exact && results.length === 1 && !isExplained && unknownIds.length === 0)
    redirectTo(best.url);
  return (
    <Shell>
      <h1>Search</h1>
      {text.trim() && (
        <p className="subtitle">
          {best?.exact
            ? `${quoted(text)} ${isExplained ? 'is a known error message' : 'matches more than one thing'}.`
            : `Nothing matches ${quoted(text)} exactly.${best ? ' Did you mean one of these?' : ''}`}
        </p>
      )}
      {unknownIds.length > 0 && (
        <p>
          The data has no record with the id {listed(unknownIds, 'or')}. That does not mean that
          etcd is free of it: it may be newer than the data, only in another database, or about
          another part of the image. {recordsCredit(context.index)}
        </p>
      )}
      {best ? (
        <Table label="Results" onPhone="stack" columns={['Name', 'What it is', 'Verdict']}>
          {results.map(({ kind, value, url: path, description, verdict }) => (
            <tr key={path}>
              <th scope="row">
                <Link to={path} className={kind === 'message' ? undefined : 'mono breakable'}>
                  {value}
                </Link>
              </th>
              <td>{description}</td>
              <td>{verdict && <VerdictLabel verdict={verdict} />}</td>
            </tr>
          ))}
        </Table>
      ) : (
        <Empty>
          Paste an etcd version or image (<code>3.5.21-0</code>), a release or line (
          <code>v1.34.2</code>, <code>1.34</code>), a project, a pull request, a CVE, an error
          message, or the output of <code>etcd --version</code> or{' '}
          <code>kubeadm config images list</code>. For a verdict on what you run, use{' '}
          <Link to="/check">Check my versions</Link>.
        </Empty>
      )}
    </Shell>
  );
});
