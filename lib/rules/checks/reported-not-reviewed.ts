import { storedTopic } from '@/lib/domain/stored-codes';
import { minorOf } from '@/lib/domain/version';
import { vulnerabilityName } from '@/lib/domain/vulnerability';
import { listed } from '@/lib/domain/wording';
import { finding, type Check } from '@/lib/rules/check';
import { outstandingAgainst } from '@/lib/rules/reported';
import { componentsOf } from '@/lib/rules/state';

/** A record may file a server's fault under a client module, so it counts against both. */
export const reportedNotReviewed: Check = (state, index) =>
  componentsOf(state).flatMap(({ topic, version, name }) => {
    const records = outstandingAgainst(index, version);
    if (records.length === 0) return [];
    const names = listed(records.map(vulnerabilityName));
    return finding({
      id: 'reported-not-reviewed',
      level: 'caution',
      label: 'vulnerability reported, not yet reviewed',
      message: `${name}, ${version}, may be affected by ${names}. That is reported against etcd ${minorOf(version)} in the Go vulnerability database, and has not been reviewed here yet.`,
      version,
      ...storedTopic(
        topic,
        records.map(({ id }) => id),
      ),
    });
  });
