// What the driver asks of a catalogue: how it looks, how it goes on, and where a product stands in it.
/* global page */
(() => {
  const { all, childrenOf, isDisabled, isShown, isShownFrame, labelOf, placeOf } = page.tools;
  const KEPT_TAGS = /^(aside|b|br|dd|dl|dt|em|footer|h[1-6]|i|label|li|mark|nav|ol|pre|strong|sub|sup|u|ul)$/;
  const UNSEEN = /^(head|noscript|script|select|style|svg|template|textarea)$/;
  const ROLES = { table: 'table', tr: 'row', td: 'cell', th: 'columnheader' };
  const KEPT_ATTRIBUTES = /^(class|id|itemprop|colspan|rowspan|data-[\w-]*(sku|code|id|ref|number))$/;
  const CONTROLS = 'a, button, input[type=button], input[type=submit], [role=button], [role=link], [onclick]';
  const MORE = new RegExp('^((load|show|see|view) (\\d+ )?more( (products|items|results|rows|articles))?|more (products|items|'
    + 'results)|mehr (laden|anzeigen)|weitere (artikel|produkte)( laden| anzeigen)?|(voir|afficher|charger) plus|'
    + '(ver|cargar|mostrar) más|carica altri|meer laden)$');
  const NEXT = new RegExp('^(((go to|load|show|see|view) )?(the )?next( \\d+)?( (page|products|items|results|rows))?|'
    + 'weiter|nächste( seite)?|(page )?suivante?|(página )?siguiente|successiv[ao]|avanti|volgende|nästa|następna|次へ|下一页)$');
  const ARROW = /^[›>→⟩❯▶]$/;
  const FURTHER = new RegExp('^(((load|show|see|view|display|get|fetch|browse)( the)?( \\d+)? (more|all|rest|remaining|older|'
    + 'further|additional|full)|older|last)( \\d+)?|(\\d+ )?(more|further)(?= ))( (products|items|results|rows|entries|parts|'
    + 'articles|prices|page|list|catalogue|catalog))?$');
  const EARLIER = /^((go to )?(the )?prev(ious)?( \d+)?( (page|products|items|results|rows))?|vorherige( seite)?|(page )?précédente?)$/;
  const PAGERS = ':is([class*=pagina i], [class*=pager i], [class*=paging i], [aria-label*=pagina i]):not(body, html)';
  const ASIDES = 'header, aside, [role=menu], [role=menubar], [class*=carousel], [class*=slider], [class*=swiper], '
    + '[class*=gallery]';
  let pressable = null;
  let firstFigures = null;

  const escaped = text => text.replace(/[&<"]/g, character => `&#${character.charCodeAt(0)};`);
  const isStruck = style => style.textDecorationLine.includes('line-through');
  const wordsOf = element => labelOf(element).toLowerCase().replace(/\(.*\)/, '').replace(/[^\p{L}\p{N}]+/gu, ' ').trim();
  const isLive = element => isShown(element) && !isDisabled(element) && !element.closest('.disabled, .is-disabled');

  // As markup that any parser builds into the same tree, with nothing in it that is hidden or struck out.
  function snapshot(element, isInHead = false) {
    if (isShownFrame(element)) return `<div>${placeOf(element)}</div>`;
    const name = element.localName;
    const style = getComputedStyle(element);
    if (UNSEEN.test(name) || (style.display !== 'contents' && name !== 'br' && !element.checkVisibility())) return '';
    const isAway = style.position === 'absolute' && element.getBoundingClientRect().right + scrollX < 0;
    const hasText = style.visibility === 'visible' && parseFloat(style.fontSize) > 1;
    const inner = isStruck(style) || isAway ? '' : childrenOf(element).map(node => {
      if (node.nodeType === Node.TEXT_NODE) return hasText ? escaped(node.data) : '';
      return node.nodeType === Node.ELEMENT_NODE ? snapshot(node, isInHead || name === 'thead') : '';
    }).join('');
    if (name === 'br') return '<br>';

    const isInline = style.display.startsWith('inline') || /^(span|a)$/.test(name);
    const tag = style.verticalAlign === 'super' ? 'sup' : KEPT_TAGS.test(name) ? name : isInline ? 'span' : 'div';
    const role = element.getAttribute('role') ?? ROLES[name === 'td' && isInHead ? 'th' : name];
    const attributes = [...element.attributes].filter(each => KEPT_ATTRIBUTES.test(each.name))
      .map(each => ` ${each.name}="${escaped(each.value.slice(0, 200))}"`);
    return `<${tag}${role ? ` role="${escaped(role)}"` : ''}${attributes.join('')}>${inner}</${tag}>`;
  }

  // One control of the kind is the list's. One in each card opens only that card.
  function moreControl() {
    const found = all(CONTROLS).filter(each => each.textContent.length < 200 && MORE.test(wordsOf(each)) && isLive(each));
    return found.length <= 2 ? found.at(-1) : undefined;
  }

  const leadsAway = control => control.matches('a[href], link[href]') && /^https?:/.test(control.href)
    && !control.getAttribute('href').startsWith('#');

  // A "load more" that has an address is followed as the next page is.
  const isPlainLink = control => leadsAway(control) && control.href !== location.href;

  function nextControl(number) {
    const controls = all(CONTROLS).filter(each => each.textContent.length < 200 && isLive(each)
      && !each.closest('[class*=carousel], [class*=slider], [class*=swiper], [class*=gallery]'));
    const isInPager = control => [...control.parentElement.parentElement?.querySelectorAll('*') ?? []]
      .some(each => each.textContent.trim() === String(number) && !each.closest('td, th')) && !control.closest('td, th');
    return controls.find(each => each.relList?.contains('next'))
      ?? controls.find(each => NEXT.test(wordsOf(each)))
      ?? controls.find(each => ARROW.test(labelOf(each)) || (!labelOf(each) && /\bnext\b/.test(each.className)))
      ?? controls.find(each => wordsOf(each).replace(/^page /, '') === String(number + 1) && isInPager(each))
      ?? controls.find(each => /^(»|>>)$/.test(labelOf(each)))
      ?? [moreControl()].find(each => each && isPlainLink(each))
      ?? document.querySelector('link[rel~=next][href]');
  }

  // Whether an address is that of a page after the first `number` of this list.
  function isLaterPage(address, number) {
    const url = new URL(address);
    const stem = path => path.replace(/(page[-_/]?)?\d*(\.\w+|\/)?$/i, '').replace(/index$/, '').replace(/[-_/]+$/, '');
    if (url.origin !== location.origin || stem(url.pathname) !== stem(location.pathname)) return false;
    const here = new URLSearchParams(location.search);
    return Number(/(\d+)(\.\w+|\/)?$/.exec(url.pathname)?.[1]) === number + 1 || [...url.searchParams].some(([name, value]) =>
      (/^(p|pg|\w*page(_?(no|number))?)$/i.test(name) && Number(value) === number + 1)
      || (/^(offset|start|skip)$/i.test(name) && Number(value) > Number(here.get(name)))
      || (/^(cursor|after)$/i.test(name) && value && value !== here.get(name)));
  }

  function offersLaterPage(select, number) {
    const numbers = [...select.options].map(option => Number(/^\D*(\d+)/.exec(option.text)?.[1]));
    const words = `${select.name} ${select.id} ${select.className} ${labelOf(select)} ${select.parentElement?.textContent.slice(0, 200)}`;
    return numbers.length > number && numbers.every((each, at) => each === at + 1) && /page|seite|p[aá]gina/i.test(words);
  }

  // What seems to lead to more of the list, though it is not known well enough to be followed.
  function otherWays(number) {
    const controls = all(CONTROLS).filter(each => each !== pressable && each.textContent.length < 200 && isLive(each)
      && !each.closest(ASIDES));
    const wayOf = control => leadsAway(control) ? control.href.replace(/#.*/, '') : 'control';
    const unlessInEachCard = found => found.length <= 2 ? found : [];
    const endsPager = control => !/[\p{L}\p{N}]/u.test(labelOf(control))
      && [...control.closest(PAGERS)?.querySelectorAll(`${CONTROLS}, :disabled, .disabled, .active, [aria-current]`) ?? []].at(-1) === control
      && !/prev|first|back/i.test(control.outerHTML);
    const isEarlier = control => (control.relList?.contains('prev') || EARLIER.test(wordsOf(control)))
      && (leadsAway(control) ? isPlainLink(control) : !control.matches('a'));
    return [
      ...controls.filter(each => leadsAway(each) && !each.closest('td') && isLaterPage(each.href, number)).map(wayOf),
      // Once pages have been turned, "show all" and "last" offer nothing new.
      ...unlessInEachCard(controls.filter(each => FURTHER.test(wordsOf(each))
        && (number === 1 || !/\b(all|full|last)\b/.test(wordsOf(each))))).map(wayOf),
      ...controls.filter(each => !pressable && endsPager(each)).map(wayOf),
      ...all('select').filter(each => isLive(each) && offersLaterPage(each, number)).map(() => 'control'),
      ...controls.filter(each => number === 1 && isEarlier(each)).map(() => 'earlier'),
    ];
  }

  // The page, and whatever scrolls within it.
  function scrollToEnds() {
    const boxes = all('div, main, section, ul, ol, tbody').filter(each => each.scrollHeight > each.clientHeight + 1
      && /auto|scroll/.test(getComputedStyle(each).overflowY));
    if (document.documentElement.scrollHeight > innerHeight) boxes.push(window);
    boxes.forEach(each => each.scrollTo({ top: 1e9, behavior: 'instant' }));
    return boxes.length > 0;
  }

  // What "load more" brings is no change, since a page that is rebuilt has that pressed too.
  addEventListener('click', event => {
    if (firstFigures && moreControl()?.contains(event.target)) firstFigures = null;
  }, true);

  function hasNewFigures() {
    const figures = page.text().match(/\d+([.,]\d+)*/g) ?? [];
    firstFigures ??= figures.reduce((counts, each) => counts.set(each, (counts.get(each) ?? 0) + 1), new Map());
    const left = new Map(firstFigures);
    return figures.some(each => left.set(each, (left.get(each) ?? 0) - 1).get(each) < 0);
  }

  function* textsIn(element) {
    if (!element.checkVisibility() && getComputedStyle(element).display !== 'contents') return;
    if (isStruck(getComputedStyle(element))) return;
    for (const node of childrenOf(element)) {
      if (node.nodeType === Node.TEXT_NODE) yield node;
      else if (node.nodeType === Node.ELEMENT_NODE) yield* textsIn(node);
    }
  }

  // The stretch of text that reads as `wanted`, whatever spaces and marks lie between its letters and digits.
  function* rangesOf(wanted, within) {
    const isKept = character => /[\p{L}\p{N}]/u.test(character);
    const letters = [...wanted.toLowerCase()].filter(isKept).join('');
    const places = [...textsIn(within)].flatMap(node => node.data.split('')
      .map((character, offset) => ({ node, offset, character: character.toLowerCase()[0] }))
      .filter(place => isKept(place.character)));
    const text = places.map(place => place.character).join('');
    for (let at = -1; letters && (at = text.indexOf(letters, at + 1)) >= 0;) {
      const [first, last] = [places[at], places[at + letters.length - 1]];
      if (/\d[.,]?$/.test(first.node.data.slice(0, first.offset))) continue;
      if (/^[.,]?\d/.test(last.node.data.slice(last.offset + 1))) continue;
      const range = new Range();
      range.setStart(first.node, first.offset);
      range.setEnd(last.node, last.offset + 1);
      yield range;
    }
  }

  // The key and the value that lie nearest to each other, and the element that holds both.
  function recordOf(key, value) {
    let best = null;
    for (const found of rangesOf(key, document.documentElement)) {
      best ??= { ranges: [found], holder: found.startContainer.parentElement, size: Infinity };
      for (let holder = found.startContainer.parentElement; holder && value; holder = holder.parentElement) {
        const beside = [...rangesOf(value, holder)].at(-1);
        if (!beside) continue;
        if (holder.textContent.length < best.size) best = { ranges: [found, beside], holder, size: holder.textContent.length };
        break;
      }
    }
    return best;
  }

  Object.assign(page, {
    snapshot: () => (document.documentElement ? snapshot(document.documentElement) : '').toWellFormed(),
    hasMore: () => [moreControl()].some(each => each && !isPlainLink(each)),

    // Says what it did.
    showMore() {
      const control = moreControl();
      if (control && isPlainLink(control)) return '';
      if (control) control.click();
      else if (!scrollToEnds()) return '';
      return control ? 'pressed' : 'scrolled';
    },

    // An address, "button", or nothing.
    next(number) {
      pressable = nextControl(number);
      return !pressable ? '' : leadsAway(pressable) ? pressable.href.replace(/#.*/, '') : 'button';
    },
    otherWays,
    hasNewFigures,
    turn: () => pressable.click(),

    // Returns the part of the page to show.
    mark(key, value, isWhole) {
      const AROUND = 90;
      const TALLEST = 2000;
      document.querySelectorAll('countersign-mark').forEach(each => each.remove());
      const record = recordOf(key, value);
      if (!record) throw new Error('The key was not found in the page as it is drawn.');
      record.ranges[0].startContainer.parentElement.scrollIntoView({ block: 'center', behavior: 'instant' });
      const boxes = record.ranges.map(range => range.getBoundingClientRect());
      const [position, across, down] = isWhole ? ['absolute', scrollX, scrollY] : ['fixed', 0, 0];
      for (const box of boxes) {
        document.documentElement.appendChild(document.createElement('countersign-mark')).style.cssText = 'all: initial; '
          + `position: ${position}; z-index: 2147483647; left: ${across + box.left - 5}px; top: ${down + box.top - 3}px; `
          + `width: ${box.width + 6}px; height: ${box.height + 2}px; border: 2px solid #e09b00; border-radius: 4px; `
          + 'background: #ffd54a40';
      }
      if (isWhole) {
        const length = Math.max(document.documentElement.scrollHeight, innerHeight);
        const height = Math.min(length, TALLEST);
        const y = Math.max(0, Math.min(down + boxes[0].top - height / 2, length - height));
        return { x: 0, y, width: innerWidth, height, markedAt: (down + boxes[0].top - y) / height };
      }
      // Of a wide row, only the stretch between the marks, so that it stays legible.
      const whole = record.holder.getBoundingClientRect();
      const holder = whole.width > 640 ? boxes[0] : whole;
      const left = Math.max(0, Math.min(holder.left, ...boxes.map(box => box.left)) - 16);
      const right = Math.min(innerWidth, Math.max(left + 480, holder.right + 16, ...boxes.map(box => box.right + 16)));
      const top = Math.max(0, Math.min(...boxes.map(box => box.top)) - AROUND);
      const bottom = Math.min(innerHeight, Math.max(...boxes.map(box => box.bottom)) + AROUND);
      const size = { width: Math.max(right - left, 1), height: Math.max(bottom - top, 1) };
      return { x: left + scrollX, y: top + scrollY, ...size, markedAt: (boxes[0].top - top) / size.height };
    },
  });
})();
