// Which page an address leads to.
import { fabric } from './fabric.js';
import { job } from './job.js';
import { jobs } from './jobs.js';
import { nodes } from './nodes.js';
import { overview } from './overview.js';
import { timeline } from './timeline.js';
import { usage } from './usage.js';

export const SECTIONS = [
  { path: '', name: 'Overview', page: overview },
  { path: 'jobs', name: 'Jobs', page: jobs },
  { path: 'nodes', name: 'Nodes', page: nodes },
  { path: 'timeline', name: 'Timeline', page: timeline },
  { path: 'usage', name: 'Usage', page: usage },
  { path: 'fabric', name: 'Fabric', page: fabric },
];

export const PAGES = new Map([...SECTIONS.map(({ path, page }) => [path, page]), ['jobs/ID', job]]);
