// What a report carries to its page. Both sides import it, so it imports nothing. Absent fields are left out.

export interface ReportData {
  name: string;
  /** The branch and commit that were checked out. */
  revision: string;
  /** When it was made, in milliseconds since 1970 like every time here. */
  made: number;
  warnings: string[];
  /** Newest first. */
  events: ReportEvent[];
  entities: ReportEntity[];
  /** The foremost first. */
  review: ReportReview[];
  reviewTotal: number;
  isIntact: boolean;
  records: number;
  checks: ReportCheck[];
}

export interface ReportEvent {
  id: string;
  /** 0 when it is undated. */
  time: number;
  /** An index into `entities`. */
  entity: number;
  type: string;
  why?: string;
  agent?: string;
  commit?: string;
  project?: string;
  changeset?: string;
  /** Its start. */
  diff?: string;
  /** Its constraint and conditions, by the name to show. */
  facts?: [name: string, value: string][];
  /** Labels such as `altered`, and where it came from. */
  marks?: string[];
  closes?: string[];
  supersedes?: string;
  renamedFrom?: string;
  /** A verdict that nothing has lifted. */
  stands?: true;
}

export type State = 'active' | 'removed' | 'reverted' | 'rejected' | 'reopened';

export interface ReportEntity {
  path: string;
  state: State;
}

export interface ReportReview {
  /** Of the decision. */
  id: string;
  flag: string;
  reason: string;
  /** Whole days since the flag was raised; 0 where that is not known. */
  days: number;
}

export interface ReportCheck {
  id: string;
  status: 'PASS' | 'WARN' | 'FAIL' | 'INFO';
  detail: string;
}
