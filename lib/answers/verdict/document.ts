import { facts, section, steps, type AnswerDocument } from '@/lib/document/blocks';
import { onPage } from '@/lib/document/content';
import { gapsSection, groupedFindings, worthTelling } from '@/lib/document/findings';
import { joined } from '@/lib/document/inline';
import type { OwnVerdict } from './own-versions';
import { oncePerFault, verdictBlocks } from './presentation';

export function verdictDocument(view: OwnVerdict): AnswerDocument {
  const { server, image, client, kubernetes, externalMinimum: minimum } = view;
  const given = [
    server && `etcd server ${server}`,
    client && `etcd client ${client}`,
    kubernetes && `Kubernetes ${kubernetes}`,
  ];
  const others = view.members.slice(1).map((each) => `another member ${each ?? 'unknown'}`);
  const readAs = joined([
    server && [`server ${server}`, image && ` (${image})`],
    ...others,
    client && `client ${client}`,
    kubernetes && `Kubernetes ${kubernetes}`,
  ]);
  const findings = [...oncePerFault(view.findings).keys()];
  return {
    title: [...given.filter(Boolean), ...others].join(', '),
    blocks: [
      verdictBlocks(view),
      onPage(
        facts({
          'Read as': readAs,
          'kubeadm’s minimum for an external etcd':
            minimum && `${minimum.version}, in ${minimum.ref}`,
        }),
      ),
      section('What to do', steps(view.plan)),
      section('Findings', groupedFindings(findings, worthTelling(findings))),
      gapsSection(view.gaps),
    ],
  };
}
