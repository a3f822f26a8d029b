// What browser_tab.py asks of a page. A function that takes a target returns nothing while none matches.
globalThis.page = (() => {
  const PART_CHARS = 6000;
  const MAX_SPAN = 100;
  const CONTROLS = 'a[href], button, input, select, textarea, summary, [role=button], [role=link], [role=tab], '
    + '[role=menuitem], [role=checkbox], [onclick], [contenteditable=""], [contenteditable=true]';
  const references = [];

  const tidy = text => (text ?? '').replace(/\s+/g, ' ').trim();
  const isShown = element => element.checkVisibility({ visibilityProperty: true });
  const labelOf = element => tidy(element.getAttribute('aria-label') || element.labels?.[0]?.innerText
    || (element.matches('input[type=submit], input[type=button]') && element.value)
    || (!element.matches('select, textarea') && element.innerText)
    || element.placeholder || element.title || element.querySelector('img')?.alt || element.name);

  // The document, and the shadow trees within it.
  function all(selector, root = document) {
    const hosts = [...root.querySelectorAll('*')].filter(element => element.shadowRoot);
    return [...root.querySelectorAll(selector), ...hosts.flatMap(host => all(selector, host.shadowRoot))];
  }

  function locate(target) {
    if (/^e\d+$/.test(target)) {
      const element = references[target.slice(1) - 1];
      if (!element?.isConnected) throw new Error(`${target} is not on this page now. Read the page again.`);
      return element;
    }
    let selected = [];
    try { selected = all(target).filter(isShown); } catch { /* It is text, not a selector. */ }
    const wanted = tidy(target).toLowerCase();
    const controls = all(CONTROLS).filter(isShown);
    // "Search" and "Details" are selectors too, but with a capital they are more likely to be words.
    return (/^[A-Z]/.test(target) ? undefined : selected[0])
      ?? controls.find(each => [labelOf(each), each.name, each.placeholder].some(name => name?.toLowerCase() === wanted))
      ?? selected[0]
      ?? controls.find(each => labelOf(each).toLowerCase().includes(wanted))
      ?? all('body *').findLast(each => tidy(each.innerText).toLowerCase() === wanted && isShown(each));
  }

  const onTarget = act => (target, ...rest) => {
    const element = locate(target);
    return element && act(element, ...rest);
  };

  function changed(element) {
    for (const type of ['input', 'change']) element.dispatchEvent(new Event(type, { bubbles: true }));
    return true;
  }

  function rowsOf(table) {
    const rows = [...table.rows].filter(isShown);
    const grid = rows.map(() => []);
    rows.forEach((row, top) => {
      let left = 0;
      for (const cell of [...row.cells].filter(isShown)) {
        while (grid[top][left] !== undefined) ++left;
        const text = tidy(cell.innerText);
        const width = Math.min(cell.colSpan, MAX_SPAN);
        for (const covered of grid.slice(top, top + Math.min(cell.rowSpan || MAX_SPAN, MAX_SPAN)))
          for (let across = 0; across < width; ++across) covered[left + across] = text;
      }
    });
    return grid.map(row => Array.from(row, text => text ?? ''));
  }

  function rowsOfGrid(grid) {
    const cells = '[role=cell], [role=gridcell], [role=columnheader], [role=rowheader]';
    return [...grid.querySelectorAll('[role=row]')].filter(isShown)
      .map(row => [...row.querySelectorAll(cells)].filter(isShown).map(cell => tidy(cell.innerText)));
  }

  function describeControl(element) {
    const reference = `e${references.indexOf(element) + 1 || references.push(element)}`;
    const label = JSON.stringify(labelOf(element).slice(0, 200));
    if (element.matches('a')) return `[${reference} link ${label}]`;
    if (element.matches('select')) {
      const options = [...element.options].slice(0, 20).map(option => (option.selected ? '*' : '') + tidy(option.text));
      return `[${reference} select ${label}: ${options.join(' / ')}]`;
    }
    if (element.matches('[type=checkbox], [type=radio]'))
      return `[${reference} ${element.type} ${label}${element.checked ? ' checked' : ''}]`;
    if (element.matches('textarea, input:not([type=submit], [type=button], [type=image])'))
      return `[${reference} field ${label}${element.type === 'password' ? '' : ` = ${JSON.stringify(element.value)}`}]`;
    return `[${reference} button ${label}]`;
  }

  function outline(node) {
    if (node.nodeType === Node.TEXT_NODE) return node.data.replace(/\s+/g, ' ');
    if (node.nodeType !== Node.ELEMENT_NODE) return '';
    const { display } = getComputedStyle(node);
    if (display !== 'contents' && !isShown(node)) return '';
    const isControl = node.matches(CONTROLS);
    if (isControl && (node.matches('select, textarea') || tidy(node.innerText).length <= 200))
      return ` ${describeControl(node)} `;
    if (node.matches('br')) return '\n';
    if (node.matches('img')) return node.alt ? ` (picture: ${tidy(node.alt)}) ` : '';
    const children = node.assignedNodes?.({ flatten: true }) ?? (node.shadowRoot ?? node).childNodes;
    const inner = (isControl ? describeControl(node) : '') + [...children].map(outline).join('');
    if (display === 'table-cell') return `${tidy(inner)} | `;
    const mark = /^H[1-6]$/.test(node.tagName) ? `${'#'.repeat(node.tagName[1])} ` : node.matches('li') ? '- ' : '';
    return display.startsWith('inline') || display === 'contents' ? inner : `\n${mark}${inner}\n`;
  }

  function partsOf(text) {
    const parts = [''];
    for (const line of text.split('\n').map(each => tidy(each).replace(/ ?\|$/, '')).filter(Boolean)) {
      for (let at = 0; at < line.length; at += PART_CHARS) {
        const piece = line.slice(at, at + PART_CHARS).toWellFormed();
        if (parts.at(-1) && parts.at(-1).length + piece.length > PART_CHARS) parts.push('');
        parts[parts.length - 1] += `${piece}\n`;
      }
    }
    return parts;
  }

  return {
    title: () => document.title.slice(0, 200).toWellFormed(),
    text: () => ((document.body ?? document.documentElement)?.innerText ?? '').toWellFormed(),
    html: () => (document.documentElement?.outerHTML ?? '').toWellFormed(),
    links: () => all('a[href]').map(link => ({ text: labelOf(link), url: link.href })),
    tables: () => all('table, [role=table], [role=grid]').filter(isShown)
      .map(table => (table.rows ? rowsOf(table) : rowsOfGrid(table))),
    has: (target, text) => (!target || Boolean(locate(target))) && tidy(document.body?.innerText).includes(tidy(text)),

    read(part) {
      const parts = partsOf(outline(document.body ?? document.documentElement));
      if (parts[part - 1] === undefined) throw new Error(`This page has parts 1 to ${parts.length}.`);
      return `${tidy(document.title).slice(0, 200)} (part ${part} of ${parts.length})\n${parts[part - 1]}`;
    },

    address: onTarget(element => element.closest('a[href]:not([href=""], [href^="#"])')?.href ?? 'none'),

    aim: onTarget(element => {
      if (element.disabled) throw new Error('That control is disabled.');
      // The task has no hold on a new window, so what would open in one opens here.
      for (const opener of [element.closest('a[target]'), element.form, document.querySelector('base[target]')])
        if (opener?.getAttribute('target') === '_blank') opener.removeAttribute('target');
      element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
      const box = element.getClientRects()[0] ?? element.getBoundingClientRect();
      const point = [box.x + box.width / 2, box.y + box.height / 2];
      const hit = element.getRootNode().elementFromPoint(...point);
      if (hit && !element.contains(hit) && !hit.contains(element) && hit.closest('label')?.control !== element)
        throw new Error(`That is covered by something else: ${tidy(hit.innerText).slice(0, 80)}`);
      return point;
    }),

    // Says whether the text is still to be typed.
    prepare: onTarget((element, text) => {
      if (!(element.matches('input, textarea') || element.isContentEditable) || element.disabled || element.readOnly)
        throw new Error('That is not a field that can be filled.');
      element.focus();
      if (element.matches('[type=date], [type=time], [type=month], [type=datetime-local], [type=range]')) {
        element.value = text;
        return changed(element);
      }
      if (element.select) element.select(); else getSelection().selectAllChildren(element);
      if (!text) document.execCommand('delete');
      return text ? 'type' : true;
    }),

    select: onTarget((element, wanted) => {
      const options = [...element.options ?? []];
      const option = options.find(each => tidy(each.text) === tidy(wanted)) ?? options.find(each => each.value === wanted);
      if (!option) throw new Error(`There is no such option. It has: ${options.slice(0, 20).map(each => tidy(each.text))}`);
      option.selected = true;
      return changed(element);
    }),

    async scroll(target, screens) {
      const element = target && locate(target);
      if (element) element.scrollIntoView({ block: 'center', behavior: 'instant' });
      else if (target) return false;
      else scrollBy({ top: screens * innerHeight, behavior: 'instant' });
      // Its listeners and observers hear of it with the next frame.
      return new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done(true))));
    },
  };
})()
