import type { ReactNode } from 'react';
import { Commands } from '@/components/layout-parts';
import { hrefOf, liveHrefOf } from '@/components/link';
import { CopyButton } from '@/components/share/copy-button';
import type { RouteExample } from '@/lib/api/examples';
import { MOMENT, type JsonSchema, type Operation } from '@/lib/api/openapi';
import { currentRequest } from '@/lib/answers/request-context';
import { fieldsOf, FieldTable, referenceOf } from './fields';

function Example({ request, isOfData, answer }: RouteExample): ReactNode {
  const href = (isOfData ? hrefOf : liveHrefOf)(request);
  const command = `curl '${new URL(href, currentRequest().origin).href.replaceAll("'", '%27')}'`;
  return (
    <div className="example">
      <p className="actions">
        <a rel="nofollow" href={href} className="mono breakable">
          {href}
        </a>
        <CopyButton text={command}>Copy as curl</CopyButton>
      </p>
      {answer === null ? (
        <p className="muted">It answers about the server as it is now, which no snapshot holds.</p>
      ) : (
        <Commands lines={[answer]} />
      )}
    </div>
  );
}

interface RouteProps {
  path: string;
  operation: Operation;
  schemas: Record<string, JsonSchema>;
  example: RouteExample | undefined;
}

export function Route({ path, operation, schemas, example }: RouteProps): ReactNode {
  const content = operation.responses[200]?.content ?? {};
  const body = schemas[referenceOf(content['application/json']?.schema ?? {}) ?? ''];
  const parameters = (operation.parameters ?? [])
    .filter(({ name }) => !(name in MOMENT))
    .map(({ name, required, schema }) => ({
      name: required ? `${name} (required)` : name,
      schema,
    }));
  return (
    <section className="route" id={operation.operationId}>
      <div>
        <h2 className="mono">GET {path}</h2>
        <p>
          {operation.summary.replaceAll('`', '')}.{' '}
          <span className="muted">Answers {Object.keys(content).join(', ')}.</span>
        </p>
        {parameters.length > 0 && (
          <FieldTable label={`Parameters of ${path}`} heading="Parameter" fields={parameters} />
        )}
      </div>
      {example && <Example {...example} />}
      {body && (
        <details>
          <summary>Every field of the answer</summary>
          <FieldTable label={`Answer of ${path}`} heading="Field" fields={fieldsOf(body)} />
        </details>
      )}
    </section>
  );
}
