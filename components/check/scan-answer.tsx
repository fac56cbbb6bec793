import type { ReactNode } from 'react';
import { Printed } from '@/components/document/document';
import { hrefOf } from '@/components/link';
import { memberGroups, SCAN_SLOTS, scanDocument } from '@/lib/answers/scan/document';
import type { Scan } from '@/lib/answers/scan/scan';
import { InputList } from './input-list';
import { Caveats, ClusterName, MemberNames } from './kept-names';

/** The answer, with the names that only this tab knows. `children` are the ways to add to it. */
export function ScanAnswer({ scan, children }: { scan: Scan; children: ReactNode }): ReactNode {
  const slots: Record<string, ReactNode> = {
    [SCAN_SLOTS.inputs]: <InputList checkHref={hrefOf('/check')} />,
    [SCAN_SLOTS.more]: children,
  };
  for (const cluster of scan.clusters) {
    const { position, name } = cluster;
    slots[SCAN_SLOTS.name(cluster)] = <ClusterName position={position} name={name} />;
    slots[SCAN_SLOTS.caveats(cluster)] = <Caveats position={position} />;
    for (const group of memberGroups(cluster))
      slots[SCAN_SLOTS.members(cluster, group)] = (
        <MemberNames position={position} names={group.names} />
      );
  }
  return <Printed blocks={scanDocument(scan).blocks} slots={slots} />;
}
