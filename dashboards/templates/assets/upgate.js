// What pages gain with scripts: copying, live progress, filtering as you type, and in the one-file
// report the work that a server would do. No page needs it in order to be read.
'use strict';
document.documentElement.classList.add('js');

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

let forgetting;
function tell(text) {
  one('#told').textContent = text;
  clearTimeout(forgetting);
  forgetting = setTimeout(() => one('#told').replaceChildren(), 4000);
}

// A page that came by plain HTTP from another machine has no clipboard.
async function copy(code) {
  try {
    await navigator.clipboard.writeText(code.textContent);
    tell('Copied');
  } catch (refusal) {
    getSelection().selectAllChildren(code);
    tell('Selected. Press Ctrl+C to copy.');
  }
}

// Each region as the server last sent it, so that only one that changed there is replaced.
const sent = new Map();
let latestLoad = 0;

function replaceRegion(region, fresh) {
  const focused = region.contains(document.activeElement) && document.activeElement.outerHTML;
  const opened = all('details[open] > summary', region).map(summary => summary.textContent);
  region.replaceWith(fresh);
  for (const summary of all('summary', fresh)) {
    if (opened.includes(summary.textContent)) summary.parentElement.open = true;
  }
  const same = all('a, button, summary', fresh).find(element => element.outerHTML === focused);
  if (same) same.focus({preventScroll: true});
}

// The form is never replaced, since someone may be typing in it. Its links and counts follow.
function refreshFilters(page) {
  for (const fresh of all('#filters [data-chip]', page))
    one(`[data-chip="${fresh.dataset.chip}"] a`).href = one('a', fresh).getAttribute('href');
  for (const fresh of all('#filters select', page)) {
    const select = one(`#filters [name="${fresh.name}"]`);
    if (!select || select.textContent === fresh.textContent) continue;
    const value = select.value;
    select.replaceChildren(...fresh.children);
    select.value = value;
  }
}

// Returns false if the page could not be had.
async function load() {
  const number = ++latestLoad;
  const answer = await fetch(location.href, {headers: {Accept: 'text/html'}}).catch(() => null);
  const text = answer && answer.ok && await answer.text().catch(() => null);
  // The session has ended, and the way to sign in is a page of its own.
  if (answer && answer.redirected) location.reload();
  if (!text) return false;
  if (number !== latestLoad) return true;
  const page = new DOMParser().parseFromString(text, 'text/html');
  const names = within => all('[data-region]', within).map(region => region.dataset.region).join();
  // As when a job's first cases have come.
  if (names(page) !== names(document)) {
    location.reload();
    return true;
  }
  refreshFilters(page);
  for (const fresh of all('[data-region]', page)) {
    const name = fresh.dataset.region;
    const region = one(`[data-region="${name}"]`);
    if (!region || sent.get(name) === fresh.outerHTML) continue;
    sent.set(name, fresh.outerHTML);
    replaceRegion(region, fresh);
  }
  if (document.title !== page.title) tell(page.title.replace(/ · upgate$/, ''));
  document.title = page.title;
  document.body.toggleAttribute('data-live', page.body.hasAttribute('data-live'));
  return true;
}

async function follow() {
  while (document.body.hasAttribute('data-live')) {
    await new Promise(wake => setTimeout(wake, 2000));
    if (!document.hidden && !await load()) tell('The server does not answer. Trying again.');
  }
}

// Calls `apply` with the form's state whenever it changes.
function watchFilters(apply) {
  const form = one('#filters');
  if (!form) return;
  let typing;
  const changed = event => {
    event.preventDefault();
    clearTimeout(typing);
    const state = () => new URLSearchParams([...new FormData(form)].filter(field => field[1]));
    typing = setTimeout(() => apply(state()), event.target.type === 'search' ? 150 : 0);
  };
  for (const field of all('[name]', form))
    field.addEventListener(field.type === 'search' ? 'input' : 'change', changed);
  form.addEventListener('submit', changed);
}

// The server would refuse the whole form, and the browser might lose what was typed.
function limitUpload(field) {
  field.addEventListener('change', () => {
    const isLarge = [...field.files].some(file => file.size > Number(field.dataset.largest));
    field.setCustomValidity(isLarge ? field.dataset.tooLarge : '');
    field.reportValidity();
  });
}

function startServed() {
  all('[data-largest]').forEach(limitUpload);
  for (const region of all('[data-region]')) sent.set(region.dataset.region, region.outerHTML);
  watchFilters(async state => {
    history.replaceState(null, '', `${location.pathname}?${state}`);
    tell(await load() ? one('#count').textContent : 'The server does not answer.');
  });
  follow();
}

// The cases of the one-file report. It chooses and sorts as case_list.cpp does.
class CaseList {
  constructor(packed) {
    this.form = one('#filters');
    this.body = one('#cases tbody');
    this.exports = packed;
    // upgate wrote this markup, and escaped all text in it.
    const rows = document.createElement('tbody');
    rows.innerHTML = packed.rows.join('');
    this.cases = [...rows.children].map((row, index) => {
      const tags = new URLSearchParams(row.dataset.tags);
      const texts = [...all('.subject > *, .badge', row).map(each => each.textContent), tags.get('text')];
      return {row, index, tags, id: one('a', row).textContent, text: texts.join(' ').toLowerCase()};
    });
    for (const link of all('[data-export]'))
      link.addEventListener('click', () => this.save(link));
  }

  choose(state) {
    const filters = ['show', 'job', 'workload', 'implementation', 'finding'].filter(name => state.get(name));
    const words = (state.get('q') || '').toLowerCase().split(/\s+/);
    this.chosen = this.cases.filter(({tags, text}) =>
      filters.every(name => tags.getAll(name).includes(state.get(name))) &&
      words.every(word => text.includes(word)));
    const sort = state.get('sort') || '';
    const column = sort.replace(/^-/, '');
    const sign = sort === column ? 1 : -1;
    const order = (left, right) => left < right ? -1 : left > right ? 1 : 0;
    const figure = ({tags}) => tags.has(column) ? sign * tags.get(column) : Infinity;
    this.chosen.sort((left, right) =>
      column === 'case' ? sign * order(left.id, right.id) : order(figure(left), figure(right)));
  }

  show(state) {
    const linkTo = changes => {
      const entries = Object.entries({...Object.fromEntries(state), page: '', ...changes});
      return '#cases?' + new URLSearchParams(entries.filter(entry => entry[1]));
    };
    this.choose(state);
    const count = this.chosen.length;
    const size = Number(this.form.dataset.pageSize);
    const pages = Math.max(1, Math.ceil(count / size));
    const page = Math.min(Math.max(parseInt(state.get('page')) || 1, 1), pages);
    this.body.replaceChildren(...this.chosen.slice((page - 1) * size, page * size).map(each => each.row));
    one('#count').textContent = `${count.toLocaleString('en')} case${count === 1 ? '' : 's'}`;
    one('#place').textContent = `Page ${page} of ${pages}`;
    one('#none').hidden = count > 0;
    for (const [link, number] of [[one('[rel=prev]'), page - 1], [one('[rel=next]'), page + 1]]) {
      link.href = linkTo({page: number});
      if (number < 1 || number > pages) link.removeAttribute('href');
    }
    const sort = state.get('sort');
    for (const link of all('[data-sort]')) {
      const column = link.dataset.sort.replace(/^-/, '');
      const order = sort === column ? 'ascending' : sort === '-' + column ? 'descending' : null;
      link.parentElement.ariaSort = order;
      link.href = linkTo({sort: !order ? link.dataset.sort : sort === column ? '-' + column : column});
    }
    for (const chip of all('[data-chip]')) {
      chip.hidden = !state.get(chip.dataset.chip);
      one('code', chip).textContent = state.get(chip.dataset.chip);
      one('a', chip).href = linkTo({[chip.dataset.chip]: ''});
    }
  }

  open(state) {
    for (const field of all('[name]', this.form)) field.value = state.get(field.name) || '';
    this.show(state);
  }

  // Each export has a first line, and then one for each case.
  save(link) {
    const format = link.dataset.export;
    const [first, ...lines] = this.exports[format].split(/\r?\n/);
    const chosen = this.chosen.map(each => lines[each.index]);
    const text = format === 'csv' ? [first, ...chosen, ''].join('\r\n') :
      `[\n${chosen.map(line => line.replace(/,$/, '')).join(',\n')}\n]\n`;
    URL.revokeObjectURL(link.href);
    link.href = URL.createObjectURL(new Blob([text]));
    link.download = 'cases.' + format;
  }
}

function unpack() {
  const bytes = Uint8Array.from(atob(one('#packed').textContent), letter => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new window.DecompressionStream('gzip'))).json();
}

async function startFile() {
  one('#summary').classList.add('shown');
  const packed = await unpack();
  const pages = new Map(packed.pages);
  const cases = one('#filters') && new CaseList(packed);
  const route = event => {
    const [, name, query] = location.hash.match(/^#?([^?]*)\??(.*)$/);
    const view = name === 'cases' ? name : pages.has(name) ? 'case' : 'summary';
    if (view === 'cases' && cases) cases.open(new URLSearchParams(query));
    // upgate wrote this markup, and escaped all text in it.
    if (view === 'case') one('#case').innerHTML = pages.get(name);
    for (const each of all('[data-view]')) each.classList.toggle('shown', each.id === view);
    for (const tab of all('[data-tab]')) tab.ariaCurrent = tab.dataset.tab === view ? 'page' : null;
    if (view === 'case' && event) one('#case h2').focus();
    if (event || view !== 'summary') scrollTo(0, 0);
  };
  addEventListener('hashchange', route);
  watchFilters(state => {
    history.replaceState(null, '', '#cases?' + state);
    cases.show(state);
    tell(one('#count').textContent);
  });
  route();
  document.body.dataset.ready = '';
}

addEventListener('DOMContentLoaded', () => {
  addEventListener('click', ({target}) => {
    if (target.matches('[data-copy]')) copy(target.previousElementSibling);
  });
  if (document.body.classList.contains('file')) startFile();
  else startServed();
});
